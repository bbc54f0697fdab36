<scenario version="1" duration="600" sector-size="25" view="5"
          summary="10,000 leave a hall by its one door">
  <area box="0 0 1000 500"/>
  <area box="450 -25 550 0"/>
  <wall box="450 -0.2 485 0"/>
  <wall box="515 -0.2 550 0"/>

  <group count="10000" box="0 0 1000 500">
    <exit box="450 -25 550 -5"/>
  </group>
</scenario>
