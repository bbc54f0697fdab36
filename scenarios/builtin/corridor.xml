<scenario version="1" duration="600" sector-size="20" view="5"
          summary="25,000 walk side by side down a wide corridor">
  <area box="0 0 2000 400"/>

  <group count="25000" box="0 0 320 400" speed="2">
    <goal by="1680 0"/>
  </group>
</scenario>
