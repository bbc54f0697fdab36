<scenario version="1" duration="600" sector-size="25" view="5"
          summary="8,000 leave eight platforms through two underpasses and four doors">
  <!-- Platforms, then underpasses. -->
  <area box="0 25 1000 75"/>
  <area box="0 150 1000 200"/>
  <area box="0 275 1000 325"/>
  <area box="0 400 1000 450"/>
  <area box="0 550 1000 600"/>
  <area box="0 675 1000 725"/>
  <area box="0 800 1000 850"/>
  <area box="0 925 1000 975"/>
  <area box="125 0 225 1000"/>
  <area box="775 0 875 1000"/>

  <!-- A wall closes each end of an underpass, but for a door of 1 m in its middle. -->
  <wall box="125 1 174.5 1.2"/> <wall box="175.5 1 225 1.2"/>
  <wall box="775 1 824.5 1.2"/> <wall box="825.5 1 875 1.2"/>
  <wall box="125 998.8 174.5 999"/> <wall box="175.5 998.8 225 999"/>
  <wall box="775 998.8 824.5 999"/> <wall box="825.5 998.8 875 999"/>

  <place name="ends" box="125 0 225 0.6"/>
  <place name="ends" box="775 0 875 0.6"/>
  <place name="ends" box="125 999.4 225 1000"/>
  <place name="ends" box="775 999.4 875 1000"/>

  <group count="1000" box="0 25 1000 75"> <exit in="ends"/> </group>
  <group count="1000" box="0 150 1000 200"> <exit in="ends"/> </group>
  <group count="1000" box="0 275 1000 325"> <exit in="ends"/> </group>
  <group count="1000" box="0 400 1000 450"> <exit in="ends"/> </group>
  <group count="1000" box="0 550 1000 600"> <exit in="ends"/> </group>
  <group count="1000" box="0 675 1000 725"> <exit in="ends"/> </group>
  <group count="1000" box="0 800 1000 850"> <exit in="ends"/> </group>
  <group count="1000" box="0 925 1000 975"> <exit in="ends"/> </group>
</scenario>
