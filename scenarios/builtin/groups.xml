<scenario version="1" duration="600" sector-size="10" view="5"
          summary="8 groups of 100 keep formation on crossing paths and never meet">
  <area box="0 0 500 500"/>

  <!-- Anticlockwise round the square with its lower left corner at 60 60. -->
  <group count="100" box="50 50 70 70" layout="rows" speed="1">
    <goal by="240 0"/> <goal by="0 240"/> <goal by="-240 0"/> <goal by="0 -240"/> <loop/>
  </group>
  <group count="100" box="290 290 310 310" layout="rows" speed="1">
    <goal by="-240 0"/> <goal by="0 -240"/> <goal by="240 0"/> <goal by="0 240"/> <loop/>
  </group>

  <!-- Clockwise round the square with its lower left corner at 200 60. -->
  <group count="100" box="190 50 210 70" layout="rows" speed="1">
    <goal by="0 240"/> <goal by="240 0"/> <goal by="0 -240"/> <goal by="-240 0"/> <loop/>
  </group>
  <group count="100" box="430 290 450 310" layout="rows" speed="1">
    <goal by="0 -240"/> <goal by="-240 0"/> <goal by="0 240"/> <goal by="240 0"/> <loop/>
  </group>

  <!-- Clockwise round the square with its lower left corner at 60 200. -->
  <group count="100" box="50 190 70 210" layout="rows" speed="1">
    <goal by="0 240"/> <goal by="240 0"/> <goal by="0 -240"/> <goal by="-240 0"/> <loop/>
  </group>
  <group count="100" box="290 430 310 450" layout="rows" speed="1">
    <goal by="0 -240"/> <goal by="-240 0"/> <goal by="0 240"/> <goal by="240 0"/> <loop/>
  </group>

  <!-- Anticlockwise round the square with its lower left corner at 200 200. -->
  <group count="100" box="190 190 210 210" layout="rows" speed="1">
    <goal by="240 0"/> <goal by="0 240"/> <goal by="-240 0"/> <goal by="0 -240"/> <loop/>
  </group>
  <group count="100" box="430 430 450 450" layout="rows" speed="1">
    <goal by="-240 0"/> <goal by="0 -240"/> <goal by="240 0"/> <goal by="0 240"/> <loop/>
  </group>
</scenario>
