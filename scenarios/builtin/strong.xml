<scenario version="1" duration="20" sector-size="50" view="5"
          summary="80,000 head for random goals in a long hall, for strong scaling">
  <area box="0 0 8000 750"/>
  <group count="80000"> <goal/> </group>
</scenario>
