<scenario version="1" duration="20" sector-size="50" view="5"
          summary="5,000 a rank head for random goals in 500 m of hall a rank, for weak scaling">
  <area box="0 0 500*ranks 750"/>
  <group count="5000*ranks"> <goal/> </group>
</scenario>
