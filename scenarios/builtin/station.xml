<scenario version="1" duration="600" sector-size="25" view="5"
          summary="8,000 leave eight platforms through two underpasses">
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

  <place name="ends" box="125 0 225 1"/>
  <place name="ends" box="775 0 875 1"/>
  <place name="ends" box="125 999 225 1000"/>
  <place name="ends" box="775 999 875 1000"/>

  <group count="1000" box="0 25 1000 75"> <exit in="ends"/> </group>
  <group count="1000" box="0 150 1000 200"> <exit in="ends"/> </group>
  <group count="1000" box="0 275 1000 325"> <exit in="ends"/> </group>
  <group count="1000" box="0 400 1000 450"> <exit in="ends"/> </group>
  <group count="1000" box="0 550 1000 600"> <exit in="ends"/> </group>
  <group count="1000" box="0 675 1000 725"> <exit in="ends"/> </group>
  <group count="1000" box="0 800 1000 850"> <exit in="ends"/> </group>
  <group count="1000" box="0 925 1000 975"> <exit in="ends"/> </group>
</scenario>
