<scenario version="1" duration="600" sector-size="25" view="5"
          summary="8,000 cross an open square from all sides, and jump back to start again">
  <area box="0 0 500 500"/>

  <place name="south-west" box="0 0 50 50"/>
  <place name="south" box="225 0 275 50"/>
  <place name="south-east" box="450 0 500 50"/>
  <place name="east" box="450 225 500 275"/>
  <place name="north-east" box="450 450 500 500"/>
  <place name="north" box="225 450 275 500"/>
  <place name="north-west" box="0 450 50 500"/>
  <place name="west" box="0 225 50 275"/>

  <group count="200" in="south-west"> <goal in="south-east"/> <restart/> </group>
  <group count="200" in="south-west"> <goal in="east"/> <restart/> </group>
  <group count="200" in="south-west"> <goal in="north-east"/> <restart/> </group>
  <group count="200" in="south-west"> <goal in="north"/> <restart/> </group>
  <group count="200" in="south-west"> <goal in="north-west"/> <restart/> </group>

  <group count="200" in="south"> <goal in="east"/> <restart/> </group>
  <group count="200" in="south"> <goal in="north-east"/> <restart/> </group>
  <group count="200" in="south"> <goal in="north"/> <restart/> </group>
  <group count="200" in="south"> <goal in="north-west"/> <restart/> </group>
  <group count="200" in="south"> <goal in="west"/> <restart/> </group>

  <group count="200" in="south-east"> <goal in="north-east"/> <restart/> </group>
  <group count="200" in="south-east"> <goal in="north"/> <restart/> </group>
  <group count="200" in="south-east"> <goal in="north-west"/> <restart/> </group>
  <group count="200" in="south-east"> <goal in="west"/> <restart/> </group>
  <group count="200" in="south-east"> <goal in="south-west"/> <restart/> </group>

  <group count="200" in="east"> <goal in="north"/> <restart/> </group>
  <group count="200" in="east"> <goal in="north-west"/> <restart/> </group>
  <group count="200" in="east"> <goal in="west"/> <restart/> </group>
  <group count="200" in="east"> <goal in="south-west"/> <restart/> </group>
  <group count="200" in="east"> <goal in="south"/> <restart/> </group>

  <group count="200" in="north-east"> <goal in="north-west"/> <restart/> </group>
  <group count="200" in="north-east"> <goal in="west"/> <restart/> </group>
  <group count="200" in="north-east"> <goal in="south-west"/> <restart/> </group>
  <group count="200" in="north-east"> <goal in="south"/> <restart/> </group>
  <group count="200" in="north-east"> <goal in="south-east"/> <restart/> </group>

  <group count="200" in="north"> <goal in="west"/> <restart/> </group>
  <group count="200" in="north"> <goal in="south-west"/> <restart/> </group>
  <group count="200" in="north"> <goal in="south"/> <restart/> </group>
  <group count="200" in="north"> <goal in="south-east"/> <restart/> </group>
  <group count="200" in="north"> <goal in="east"/> <restart/> </group>

  <group count="200" in="north-west"> <goal in="south-west"/> <restart/> </group>
  <group count="200" in="north-west"> <goal in="south"/> <restart/> </group>
  <group count="200" in="north-west"> <goal in="south-east"/> <restart/> </group>
  <group count="200" in="north-west"> <goal in="east"/> <restart/> </group>
  <group count="200" in="north-west"> <goal in="north-east"/> <restart/> </group>

  <group count="200" in="west"> <goal in="south"/> <restart/> </group>
  <group count="200" in="west"> <goal in="south-east"/> <restart/> </group>
  <group count="200" in="west"> <goal in="east"/> <restart/> </group>
  <group count="200" in="west"> <goal in="north-east"/> <restart/> </group>
  <group count="200" in="west"> <goal in="north"/> <restart/> </group>
</scenario>
