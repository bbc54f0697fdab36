<scenario version="1" duration="20" sector-size="100" view="5"
          summary="50,000 head for random goals on a wide plain">
  <area box="0 0 3000 3000"/>
  <group count="50000"> <goal/> </group>
</scenario>
