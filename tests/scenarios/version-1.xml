<!-- Uses all of format version 1. It must always open, with the agents and the start that it had then. -->
<scenario version="1" summary="every element and attribute" duration="60" sector-size="8" view="3">
  <area box="0 0 60 40"/>
  <area wkt="POLYGON((60 10, 90 10, 90 30, 60 30, 60 10), (70 18, 74 18, 74 22, 70 22, 70 18))"/>
  <wall line="20 0, 20 15, 26 15" width="0.4"/>
  <wall polygon="40 25, 48 28, 42 34"/>
  <wall box="28 18 32 22"/>
  <wall box="36 18 40 22"/>

  <place name="yard" box="0 0 18 40"/>
  <place name="doors" box="89 10 90 14"/>
  <place name="doors" box="89 26 90 30"/>

  <group count="5*ranks" in="yard" weight="1..3">
    <goal box="50 0 60 10"/>
    <exit in="doors"/>
    <exit at="30 39"/>
  </group>
  <group count="12" box="2 24 10 30" layout="rows" speed="2">
    <goal by="20 5"/>
    <restart/>
  </group>
  <agent at="24 20" speed="3" weight="9">
    <goal at="80 20"/>
    <goal/>
    <loop/>
  </agent>
  <spawn time="1..3" every="4" waves="3..5">
    <group count="4..8" speed="normal(1.3, 0.2)"><goal in="yard"/></group>
  </spawn>
</scenario>
