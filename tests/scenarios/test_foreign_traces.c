/* Other programs' files: each gives exactly the right frames, or a message that names the cause. */
#include "tests/support/examples.h"

#define HEAD "frame,id,x,y\n"
#define CLEAN " [1@1.5,-2 2@30,4][1@1.75,-2] world"

Test(foreign_traces, a_table_reads_the_same_however_it_was_saved)
{
    CHECK(
        {HEAD "0,1,1.5,-2\n0,2,30,4\n1,1,1.75,-2\n", CLEAN},
        {HEAD "1,1,1.75,-2\n0,2,30,4\n0,1,1.5,-2", CLEAN},
        {"\xef\xbb\xbf"
         "FRAME;Id;X;Y\r\n0;1;1,5;-2\r\n\r\n0;2;30;4\r\n1;1;1,75;-2\r\n;;;\r\n",
         CLEAN},
        {HEAD "0,1,1.5,-2\n1,1,1.75,-2\n\xef\xbb\xbf" HEAD "0,2,30,4\n", CLEAN},
        {"[step],who,xcor,ycor\n0,1,1.5,-2\n0,2,30,4\n1,1,1.75,-2\n", CLEAN},
        {"cycle;name;location\n0;1;{1.5,-2,0.0}\n0;2;{30,4,0.0}\n1;1;{1.75,-2,0.0}\n", CLEAN},
        {"frame,id,x,y\r0,1,1.5,-2\r0,2,30,4\r1,1,1.75,-2\r", CLEAN},
        {"Run 3 of 12 on 5 nodes\nSaved,2024,10,5,noon\n\n" HEAD
         "0,1,1.5,-2\n0,2,30,4\n1,1,1.75,-2\n",
         CLEAN},
        {",y,note,Pos_X,agent id,frame\n0,-2,\"a, b\",+1.5,1.0,0\n1,4,,3e1,2.0,0\n2,-2,,1.75,1,1\n",
         CLEAN},
        {"\"frame\"\t\"id\"\t\"x\"\t\"y\"\n0\t1\t1.5\t-2\n# so far\n0\t2\t30\t4\n1\t1\t1.75\t-2\n",
         CLEAN},
        {"frame,id,x [cm],y [cm]\n0,1,150,-200\n0,2,3000,400\n1,1,175,-200\n", CLEAN},
        {HEAD "0,1,1500,-2000\n0,2,30000,4000\n1,1,1750,-2000\n", CLEAN, {.unit = "mm"}},
        {"# columns: id frame x [m] y [m] z [m]\n1 0 1.5 -2 9\n2 0 30 4 9\n1 1 1.75 -2 9\n", CLEAN},
        {"n,who,east,north\n0,1,1.5,-2\n0,2,30,4\n1,1,1.75,-2\n",
         CLEAN,
         {.columns = "frame=n,x=east,y=North"}},
        {"a b c d e\n1 7 0 1.5 -2\n2 7 0 30 4\n1 7 1 1.75 -2\n",
         CLEAN,
         {.columns = "id,_,frame,x,y"}});
}

Test(foreign_traces, each_program_is_known_by_its_content)
{
    CHECK(
        {"# framerate: 20 fps\n\n# id frame x/cm y/cm z/cm\n2 5 10 20 170\n1 4 0 50 160\n1 5 5 50 "
         "160\n",
         "petrack [0s 1@0,0.5][0.05s 1@0.05,0.5 2@0.1,0.2] world"},
        {"#framerate: 16\n#X,Y,Z: coordinates (in "
         "centimetres)\n#ID\tFR\tX\tY\tZ\n1\t0\t50\t0\t0\n1\t8\t60\t0\t0\n",
         "petrack [0s 1@0.5,0][0.5s 1@0.6,0] world"},
        {"0 1 0 0\n0 2 8 8\n6 1 0.5 0\n6 2 8 7.5\n12 2 8 7\n12 3 ? ?\n",
         "eth [1@0,0 2@8,8][1@0.5,0 2@8,7.5][2@8,7] world"},
        {"1 0 0 0 1.7\n1 1 0.5 0 1.7\n2 0 8 8 1.6\n2 1 8 7.5 1.6\n",
         "petrack [1@0,0 2@8,8][1@0.5,0 2@8,7.5] world"},
        {" 1.0e+00 1.0e+00 1 0 2 0 0 0\n 1.0e+00 2.0e+00 9 0 9 0 0 0\n 1.1e+01 1.0e+00 1.5 0 2 0 0 "
         "0\n 1.1e+01 2.0e+00 9 0 8.5 0 0 0\n",
         "obsmat [1@1,2 2@9,9][1@1.5,2 2@9,8.5] world"},
        {"5 7 1 2\n", "petrack [5@1,2] world", {.format = "petrack"}},
        {"5 7 1 2\n", "eth [7@1,2] world", {.format = "eth"}},
        {"Step,AgentID,Position\n0,1,\"(1.5, 2)\"\n5,1,\"(np.float64(2.0), "
         "np.float64(3.0))\"\n10,1,[4. 5.]\n",
         "csv-mesa [5t 1@1.5,2][5t 1@2,3][5t 1@4,5] world"},
        {"\"t\",\"id\",\"name\",\"x\",\"y\"\n\"s\",\"\",\"\",\"ft\",\"ft\"\n0,0,\"a\",10,0\n1,0,"
         "\"a\",20,0\n",
         "csv-pathfinder [0s 0@3.048,0][1s 0@6.096,0] world"},
        {"$VISION\n* Table: x\n$PEDESTRIAN:NO;COORDCENTY;SIMSEC;COORDCENTX\n* "
         "No;Y;SimSec;X\n4;2;0.5;1\n4;3;1;1\n",
         "csv-viswalk [0s 4@1,2][0.5s 4@1,3] world"},
        {"Step,AgentID,Wealth,Where\n0,1,5,\"(1, 2)\"\n", "csv-mesa [1@1,2] world"},
        {"Step,AgentID,Where\n0,1,\n1,1,\"(1, 2)\"\n", "csv-mesa [][1@1,2] world"},
        {"$VISION\n$PEDESTRIAN:SIMSEC;NO;COORDCENT\n0.5;4;1 2 0\n", "csv-viswalk [0s 4@1,2] world"},
        {"time,pedID,posX,posY\n0,3,1,2\n0.5,3,2,2\n", "csv-crowdit [0s 3@1,2][0.5s 3@2,2] world"},
        {"timeStep pedestrianId x y\n1 3 1 2\n2 3 2 2\n",
         "vadere-trajectories [3@1,2][3@2,2] world"});
}

#define FROM_PANDAS "0,1,0.0,0.0\n0,2,8.0,8.0\n1,1,0.5,0.0\n1,2,8.0,7.5\n"
#define AS_FROM_PANDAS " [1@0,0 2@8,8][1@0.5,0 2@8,7.5] world"

Test(foreign_traces, the_column_numbers_of_pandas_are_no_row)
{
    CHECK({"0,1,2,3\n" FROM_PANDAS, AS_FROM_PANDAS},
          {"0,1,2,3\n" FROM_PANDAS, "line 1, '0,1,2,3', is taken as a header"},
          {"My run\n0,1,2,3\n\n" FROM_PANDAS, AS_FROM_PANDAS, {.columns = "frame,id,x,y"}},
          {",0,1,2,3\n0,5,7,1.0,2.0\n", " [7@1,2] world", {.columns = "_,frame,id,x,y"}},
          {"\t0\t1\t2\t3\n0\t5\t7\t1.0\t2.0\n", " [7@1,2] world", {.columns = "_,frame,id,x,y"}},
          {"0,1,2,3\n1,1,2,4\n", "line 1: '0,1,2,3' may be a row", {.format = "eth"}},
          {HEAD "0,1,2,3\n1,1,2.5,3.5\n", " [1@2,3][1@2.5,3.5] world"},
          {"a,b,c,d\n0,1,2,3\n", " [1@2,3] world", {.columns = "frame,id,x,y"}},
          {"0, 1, 2, 3\n5, 7, 1.0, 2.0\n", " [7@1,2] world", {.format = "eth"}},
          {"0 1 2.0 3.0\n", " [1@2,3] world", {.format = "eth"}});
}

Test(foreign_traces, a_frame_count_adds_the_frames_without_rows)
{
    CHECK({HEAD "1,1,0,0\n3,2,5,5\n", "csv [][1@0,0][][2@5,5][] world", {.frame_count = 5}},
          {"t,id,x,y\n0,1,0,0\n", "--frame-count needs frame numbers", {.frame_count = 5}});
}

#define WALK "# id frame x y z\n1 0 100 0 170\n1 1 200 0 170\n"

Test(foreign_traces, comments_give_the_rate_and_the_unit)
{
    CHECK({"# filmed at 50 fps\n# framerate: 25\n" WALK, "[0.04s 1@200,0]"},
          {"# filmed at 50 fps\n" WALK, "[0.02s 1@200,0]"},
          {"# framerate: 30000/1001 fps\n" WALK, "[0.0333666667s 1@200,0]"},
          {"# all values in cm\n" WALK, "[1@2,0]"},
          {"# position of the head, height in cm\n" WALK, "[1@200,0]"},
          {"# id frame x/cm y/cm\n1 0 200 0\n", "[1@2,0]", {.columns = "id,frame,x,y"}});
}

Test(foreign_traces, ids_and_positions_stay_exact)
{
    CHECK(
        {HEAD "0,9223372036854775807,0,0\n0,4294967296,1,1\n0,9007199254740993,2,2\n",
         "[4294967296@1,1 9007199254740993@2,2 9223372036854775807@0,0]"},
        {HEAD "0,7,0,0\n0,007,1,1\n1,'=cmd,2,2\n", "[7@0,0 007@1,1][=cmd@2,2]"},
        {HEAD "0,1e+05,0,0\n0,1e5,1,1\n", "[100000@0,0 1e5@1,1]"},
        {"id,frame,x,y\n#12,0,1,1\n", "[#12@1,1]"},
        {HEAD "0,Ann,0,0\n1,ann,0,0\n", "'Ann' and 'ann' look alike"},
        {HEAD "0,1,4500000.01,5800000.02\n1,1,4500000.02,5800900.03\n",
         "[1@4500000.01,5800000.02][1@4500000.02,5800900.03]"},
        {HEAD "0,1,1.5e-9,0\n1,1,2.25e-9,1e-12\n", "[1@1.5e-09,0][1@2.25e-09,1e-12]"},
        {"frame,id,x,y,weight,rank\n0,1,0,0,5,2\n0,2,1,1,1,\n", "[1@0,0w5r2 2@1,1w1r-1]"},
        {HEAD "0,1,0,0\n1,1,,\n2,1,NaN,1\n3,1,1,1\n", "[1@0,0][][][1@1,1]"},
        {HEAD "0,1,0,0\n1,1,,\n2,1,NaN,1\n3,1,1,1\n", "2 rows without a position (lines 3 and 4)"});
}

Test(foreign_traces, ticks_follow_the_median_interval)
{
    CHECK(
        {"t,id,x,y\n0.1,1,0,0\n0.2,1,0,0\n0.3,1,0,0\n0.55,1,0,0\n",
         "[0s 1@0,0][0.1s 1@0,0][0.2s 1@0,0][0.45s 2.5t 1@0,0]"},
        {"t,id,x,y\n0.3,1,0,0\n0.30000000000000004,2,1,1\n", "csv [0s 1@0,0 2@1,1] world"},
        {"timestep,id,x,y\n0,1,0,0\n0.5,1,0,0\n", "csv [1@0,0][1@0,0] world"},
        {"frame,t,id,x,y\n0,0,1,0,0\n1,1,1,0,0\n2,2,1,0,0\n3,5,1,0,0\n", "[2s 1@0,0][5s 3t 1@0,0]"},
        {"time_ms,id,x,y\n1700000000000,1,0,0\n1700000000040,1,0,0\n", "[0s 1@0,0][0.04s 1@0,0]"},
        {"time,id,x,y\n2024-02-29T23:59:59,1,0,0\n2024-03-01 00:00:01,1,0,0\n", "[2s 1@0,0]"},
        {HEAD "0,1,0,0\n10,1,0,0\n20,1,0,0\n90,2,0,0\n",
         "[0.8s 1@0,0][3.6s 2@0,0]",
         {.frame_dt_s = 0.4}},
        {HEAD "0,1,0,0\n1,1,0,0\n2,1,0,0\n4,1,0,0\n",
         "[10t 1@0,0][20t 1@0,0]",
         {.ticks_per_frame = 10}},
        {HEAD "0,1,0,0\n1,1,1,0\n2,1,2,0\n",
         "[0s 1@0,0][1s 1@1,0] world",
         {.frame_dt_s = 1, .duration_s = 2}},
        {HEAD "0,1,0,0\n", "error: --duration needs a clock", {.duration_s = 2}});
}

Test(foreign_traces, the_world_covers_the_positions)
{
    CHECK({HEAD "0,1,-3,12\n0,2,20,15\n", "world -10,10,30,20 ;", {.sector_size = 10}},
          {HEAD "0,1,0.01,0.2\n0,2,99.9,59.7\n", "world 0,0,100,60 xy;", {.periodic = "xy"}},
          {HEAD "0,1,0,0\n0,2,9,100\n", "[1@0,0 2@9,0] world 0,0,10,100 xy;", {.periodic = "xy"}},
          {HEAD "0,1,-1,-1\n0,2,10,25\n",
           "[1@9,-1 2@0,25] world 0,0,10,10 x;",
           {.periodic = "x", .world_axes = 2, .world = {0, 0, 10, 10}}});
}

#define STEPS "pedestrianId simTime endTime-PID7 startX-PID7 startY-PID7 endX-PID7 endY-PID7\n"

Test(foreign_traces, footsteps_are_interpolated_and_never_extrapolated)
{
    CHECK({STEPS "1 1.3 1.7 2 0 2 4\n1 0.2 0.6 0 0 2 0\n",
           "vadere-traj [0s 1@1,0][0.4s 1@2,0][0.8s 1@2,0][1.2s 1@2,3] world"},
          {STEPS "1 0 1 0 0 1 0\n2 0.5 0.5 7 7 8 8\n",
           "[0s 1@0,0][0.5s 1@0.5,0 2@7,7][1s 1@1,0] world",
           {.frame_dt_s = 0.5}},
          {STEPS "1 0 1e12 0 0 1 0\n", "line 2: sampling every 0.4 s passes the limit"},
          {STEPS "1 0 1 0 0 1 0\n1 0 1 5 5 6 6\n", "line 3: duplicate of the footstep on line 2"});
}

#define SNAPSHOT(step, count, box, columns)                                                        \
    "ITEM: TIMESTEP\n" #step "\nITEM: NUMBER OF ATOMS\n" #count "\nITEM: BOX BOUNDS " box          \
    "ITEM: ATOMS " columns "\n"
#define BOX(flags) flags "\n-10 10\n0 4\n-1 1\n"
#define AT_STEP(step, x) SNAPSHOT(step, 1, BOX("ff ff pp"), "id x y") "1 " #x " 1\n"

Test(foreign_traces, lammps_boxes_and_columns)
{
    CHECK(
        {SNAPSHOT(0, 2, BOX("pp ff pp"), "id proc xs ys") "2 1 0.75 0.5\n1 0 0.25 1\n",
         "lammps [1@-5,4r0 2@5,2r1] world -10,0,10,4 x;"},
        {SNAPSHOT(0, 1, BOX("pp pp pp"), "id xu yu") "1 31 -1\n", "[1@-9,3] world -10,0,10,4 xy;"},
        {SNAPSHOT(0, 1, "xy xz yz pp pp pp\n0 14 4\n0 8 0\n0 1 0\n", "id x y z") "1 7 4 0\n",
         "[1@5,4] world 0,0,10,8 xy; the periodic box is tilted"},
        {SNAPSHOT(0, 1, "xy xz yz ff ff pp\n-4 10 -4\n0 8 0\n0 1 0\n",
                  "id xs ys zs") "1 0.5 0.5 0\n",
         "[1@3,4] world -4,0,10,8 ;"},
        {SNAPSHOT(0, 1, BOX("pp ss pp"), "id x y") "1 5 1\n" SNAPSHOT(
             20, 1, "pp ss pp\n-20 20\n0 9\n-1 1\n", "id x y") "1 10 8\n",
         "[20t 1@5,1][20t 1@5,8] world -10,0,10,9 x;"},
        {SNAPSHOT(0, 1, "abc origin pp pp pp\n6 8 0 1\n-4 3 0 2\n0 0 1 0\n",
                  "id x y") "1 3.2 6.6\n",
         "[1@6,3] world 1,2,11,7 xy; the periodic box is tilted"},
        {SNAPSHOT(0, 1, "abc origin ff ff pp\n6 8 0 1\n-4 3 0 2\n0 0 1 0\n",
                  "id xs ys") "1 0.5 0.2\n",
         "[1@3.2,6.6] world -3,2,7,13 ;"},
        {SNAPSHOT(0, 1, "xy xz yz pp pp pp\n0 12 0\n0 9 2\n0 4 1\n", "id x y z") "1 6 4.5 2\n",
         "[1@5,4] world 0,0,10,8 xy;"},
        {SNAPSHOT(0, 1, "xy xz yz pp pp pp\n0 12 0\n0 9 2\n0 4 1\n", "id x y"), "need z too"},
        {SNAPSHOT(0, 1, "pp pp pp\n0 9\n0 9\n0 0\n", "id xs ys") "1 0.5 0\n", "[1@4.5,0]"},
        {AT_STEP(0, 1) AT_STEP(5, 2) AT_STEP(5, 2) AT_STEP(10, 3),
         "[5t 1@1,1][5t 1@2,1][5t 1@3,1] world -10,0,10,4 ; left out 1 snapshot"},
        {AT_STEP(0, 1) AT_STEP(0, 2) AT_STEP(0, 3), "2 of 3 snapshots are duplicates"},
        {AT_STEP(0, 1) SNAPSHOT(0, 1, BOX("ff ff pp"), "id x y") "2 3 1\n", "[1@1,1 2@3,1] world"},
        {AT_STEP(0, 1) AT_STEP(10, 3) AT_STEP(5, 2),
         "[5t 1@2,1][5t 1@3,1] world -10,0,10,4 ; the steps go back"},
        {AT_STEP(0, 1) AT_STEP(5, 2) AT_STEP(0, 3), "a file that holds several runs"},
        {"My run\n\n" SNAPSHOT(0, 1, BOX("PP FF PP"), "ID X Y") "1 3 1\n",
         "[1@3,1] world -10,0,10,4 x;"},
        {SNAPSHOT(0, 2, BOX("ff ff ff"), "id x y z") "1 0 1 0\n2 1 1 0.5\n",
         "z is left out",
         {.dimensions = 2}},
        {"ITEM: UNITS\nsi\nITEM: TIME\n0\n" SNAPSHOT(
             0, 1, BOX("ff ff pp"), "id x y") "1 0 1\n"
                                              "ITEM: TIME\n0.5\n" SNAPSHOT(50, 0, BOX("ff ff pp"),
                                                                           "id x y"),
         "[0s 50t 1@0,1][0.5s 50t ]"},
        {SNAPSHOT(0, 1, BOX("pp ff pp"), "id xu ys z") "1 25 0.5 0\n", "[1@5,2] world"},
        {SNAPSHOT(0, 1, BOX("ff ff pp"), "id xs ys zs") "1 0.5 0.5 0.75\n",
         "[1@0,0.5] world -10,-1,10,1 y;",
         {.columns = "y=zs"}},
        {SNAPSHOT(0, 1, BOX("pp pp pp"), "type x y") "1 0 1\n",
         "line 9: the columns 'type x y' need id"},
        {SNAPSHOT(0, 1, BOX("pp pp pp"), "id x y") "1 0 1\n2 0 1\n",
         "line 11: found '2 0 1' where an ITEM:"},
        {SNAPSHOT(0, 99999999999, BOX("pp pp pp"), "id x y"),
         "line 4: the number of atoms is 99999999999"},
        {SNAPSHOT(0, 1, "pp pp pp\n0 1e300\n0 1\n0 1\n", "id x y"),
         "line 5: the box runs from 0 to 1e+300 in x"});
}

#define RIDER                                                                                      \
    "<fcd-export><timestep time='1:00:00:00'><vehicle id='0' x='1' y='2'/></timestep>\n"           \
    "<timestep time='1:00:00:02'/><timestep time='1:00:00:04'><person id='0' x='1' "               \
    "y='2'/></timestep></fcd-export>"
#define DEGREES                                                                                    \
    "<fcd-export><timestep time='0'><person id='1' x='10.000001' y='59.995001'/>"                  \
    "<person id='2' x='10.010001' y='60.005001'/></timestep></fcd-export>"

Test(foreign_traces, sumo_kinds_clocks_and_degrees)
{
    /* At 60 degrees north, tables give 55.80 km to a degree east and 111.41 km to one north. */
    CHECK(
        {RIDER, "sumo-fcd [0s 2t vehicle:0@1,2][2s 2t ][4s 2t person:0@1,2] world"},
        {RIDER, "vehicle:0@1,2w4][2s 2t ][4s 2t person:0@1,2w1]", {.weight = "vehicle=4"}},
        {RIDER, "did you mean 'vehicle'?", {.weight = "vehicel=4"}},
        {"<!-- <configuration><fcd-output.geo value=\"true\"/> -->" DEGREES,
         "sumo-fcd-geo [0s 1@0,0 2@558,1114.123]"},
        {DEGREES, "give --unit deg or --unit m"}, {DEGREES, "2@558,1114.123]", {.unit = "deg"}},
        {"<!-- <configuration><fcd-output.geo value=\"true\"/> --><fcd-export><timestep time='0'>"
         "<person id='1' x='1' y='2'/><person id='2' x='80' y='2'/></timestep></fcd-export>",
         "sumo-fcd [0s 1@1,2 2@80,2]"},
        {"timestep_time;vehicle_id;vehicle_x;vehicle_y;person_id;person_x;person_y\n"
         "0;0;1;2;;;\n1;;;;;;\n2;;;;0;3;4\n",
         "csv-sumo [0s vehicle:0@1,2w4][1s ][2s person:0@3,4w1] world",
         {.weight = "vehicle=4"}},
        {"timestep_time;person_id;person_x;person_y\n0;a;13.518111;52.425002\n", "give --unit deg"},
        {"<!DOCTYPE a [<!ENTITY b 'c'>]><fcd-export/>",
         "line 1: XML entity declarations are refused"},
        {"<net/>", "starts with <net>"},
        {"<fcd-export><timestep time='0'>\n<person id='a' x='1,5' y='2'/>", "line 2: x is '1,5'"});
}

#define CUT_TABLE HEAD "0,1,0,0\n0,2,1,1\n1,1,2,2\n1,2,3"
#define TEN(text) text text text text text text text text text text
#define FIXED_DECIMALS HEAD TEN(TEN("0,1,nan,0.00\n")) "0,1,1.00,1.00\n1,1,2.00,"
#define CUT_DUMP                                                                                   \
    SNAPSHOT(0, 1, BOX("ff ff pp"), "id x y")                                                      \
    "1 0 1\n" SNAPSHOT(5, 2, BOX("ff ff pp"), "id x y") "1 0 2\n"
#define CUT_XML                                                                                    \
    "<fcd-export><timestep time='0'><person id='a' x='1' y='2'/></timestep>\n<timestep "           \
    "time='1.5'><person id='a' x='1' y='3'/><pers"

Test(foreign_traces, a_truncated_file_is_refused_or_keeps_its_whole_frames)
{
    CHECK({CUT_TABLE, "truncated in line 5; --allow-truncated"},
          {CUT_TABLE ",", "truncated in line 5; --allow-truncated"},
          {CUT_TABLE, "csv [1@0,0 2@1,1] world", {.allow_truncated = true}},
          {HEAD "0,1,0,0\n1,1,2,2\n2,1,", "csv [1@0,0][1@2,2] world", {.allow_truncated = true}},
          {FIXED_DECIMALS "12.25", "[1@2,12.25] world"},
          {FIXED_DECIMALS "12.2", "truncated in line 103"},
          {FIXED_DECIMALS "1", "csv [1@1,1] world", {.allow_truncated = true}},
          {HEAD "0,1,0,0\n", "holds no positions", {.format = "lammps"}},
          {CUT_DUMP, "the frame at step 5 has 1 of 2 rows; --allow-truncated"},
          {CUT_DUMP, "lammps [1@0,1] world", {.allow_truncated = true}},
          {CUT_XML, "truncated in timestep 1.5 (line 2); --allow-truncated"},
          {CUT_XML, "sumo-fcd [0s a@1,2] world", {.allow_truncated = true}});
}

Test(foreign_traces, faults_and_doubts_are_named)
{
    CHECK({HEAD "1,b,0,0\n0,b,0,0\n1,b,5,5\n", "duplicate id b in frame 1, on lines 2 and 4"},
          {HEAD "0,1,0,0\n1,1,1.2.3,0\n", "line 3: x is '1.2.3'"},
          {HEAD "0,1,inf,0\n", "line 2: x is 'inf'"},
          {HEAD "#DIV/0!,1,0,0\n1,1,0,0\n", "line 2: frame is '#DIV/0!'"},
          {HEAD "0,1,1,5,2,5\n", "line 2: '0,1,1,5,2,5' has 6 cells"},
          {HEAD "0,1,\"1,234\",950\n", "line 2: x is '1,234'"},
          {HEAD "0,,1,1\n", "line 2: the id (column 2) is empty"},
          {HEAD "0,1,1e300,0\n", "line 2: position 1e+300, 0 at 0 is past the limits"},
          {HEAD "0,1,0,0\n1,1,1e12,0\n", "the limit is 2e+09 across"}, {HEAD, "holds no positions"},
          {"t,id,x,y\n0,1,0,0\n0.01,2,5,5\n1,1,0,0\n1.01,2,5,5\n", "logged at the same times"},
          {"frame,id,x,y,weight\n0,1,0,0,-1\n", "line 2: weight is '-1'"},
          {"frame,id,x,north\n0,1,0,0\n", "no column for y; name yours with --columns"},
          {"frame,id,x,y,x\n0,1,0,0,0\n", "two columns are named 'x'"},
          {"a,b,c,d\n0,1,0,0\n0,2,9,9\n1,1,0.1,0\n1,2,9,9\n", "--columns"},
          {"# id frame x pos y pos z pos\n1 0 1 2 3\n", "--columns"},
          {"0 0 0 0\n0 1 1 0\n1 0 0 1\n1 1 1 1\n",
           "does not settle their order; give it with --columns"},
          {"0 1 0 0\n0 2 0.1 0\n10 1 5 0\n10 2 5.1 0\n20 1 10 0\n20 2 10.1 0\n",
           "does not settle their order"},
          {"t,id,x,y\n0,1,0,0\n1,1,1,0\n5001,1,2,0\n5002,1,3,0\n",
           "one gap between frames is 5000 times the median"},
          {"t,id,lon,lat\n0,1,179.9,10\n1,1,-179.9,10\n", "across the date line"},
          {HEAD "0,1,0,0\n0,2,900,0\n",
           "positions lie up to 891 outside the world",
           {.world_axes = 2, .world = {0, 0, 9, 9}}},
          {"\xff\xfe"
           "frame",
           "the UTF-16 text is truncated"});
}

/* Large enough for several threads, blocks and sorted runs. */
static char *make_large_table(bool shuffled)
{
    enum { AGENTS = 1500, ROWS = 400 * AGENTS, PRIME = 7919 };
    GString *text = g_string_new(HEAD);
    for (int64_t i = 0; i < ROWS; i++) {
        const int row = (int)(shuffled ? i * PRIME % ROWS : i);
        g_string_append_printf(text, "%d,%s%d,%d.5,%d\n", row / AGENTS, row % 3 ? "" : "a",
                               row % AGENTS, row % 977, row % 641);
    }
    return g_string_free(text, FALSE);
}

Test(foreign_traces, neither_row_order_nor_threads_change_the_result)
{
    g_autofree char *ordered = make_large_table(false);
    g_autofree char *shuffled = make_large_table(true);
    g_autofree char *expected = describe(ordered, &(source_options){.threads = 1});
    g_autofree char *found = describe(shuffled, &(source_options){.threads = 3});
    cr_assert(g_str_has_prefix(expected, "csv [1@1.5,1 2@2.5,2 4@4.5,4 "), "%.200s", expected);
    cr_assert(strstr(expected, " 1499@121.5,23 "), "the last row is missing");
    cr_assert(g_str_equal(found, expected));

    g_autofree char *faulty = g_strconcat(ordered, "x,1,1,1\n", ordered, NULL);
    g_autofree char *message = describe(faulty, &(source_options){.threads = 3});
    cr_assert(strstr(message, "line 600002: frame is 'x'"), "%.200s", message);
}
