<scenario version="1" duration="400" sector-size="10" view="5"
          summary="fans stream into a hall, pass the bar or the stage, and leave by two doors">
  <!-- A forecourt and a hall, with two doors between them and a kiosk in the way. -->
  <area box="0 0 120 100"/>
  <wall line="0 30, 28 30" width="0.3"/>
  <wall line="34 30, 86 30" width="0.3"/>
  <wall line="92 30, 120 30" width="0.3"/>
  <wall polygon="60 50, 68 58, 60 66, 52 58"/>

  <place name="street" box="0 0 120 3"/>
  <place name="stage" box="20 80 100 100"/>
  <place name="bar" box="105 40 120 70"/>
  <place name="doors" box="0 60 1 70"/>
  <place name="doors" box="119 85 120 95"/>

  <!-- A tram arrives every 10 to 20 seconds. -->
  <spawn time="0" every="10..20" waves="15">
    <group count="100..200" in="street" speed="normal(1.3, 0.2)">
      <goal in="stage"/>
      <exit in="doors"/>
    </group>
    <group count="20..40" in="street" weight="1..3">
      <goal in="bar"/> <goal in="stage"/>
      <exit in="doors"/>
    </group>
  </spawn>

  <!-- A guard on patrol, who costs as much to simulate as twenty fans. -->
  <agent at="10 40" speed="0.8" weight="20">
    <goal at="100 40"/> <goal at="60 75"/> <goal at="10 40"/>
    <loop/>
  </agent>
</scenario>
