<scenario version="1" duration="600" sector-size="20" view="5"
          summary="25,000 walk down a wide corridor in five wedges">
  <area box="0 0 2000 400"/>

  <!-- Each heads for the nearest of several goals, which splits the crowd into wedges. -->
  <group count="25000" box="0 0 320 400" speed="2">
    <exit at="1999 40"/> <exit at="1999 120"/> <exit at="1999 200"/>
    <exit at="1999 280"/> <exit at="1999 360"/>
  </group>
</scenario>
