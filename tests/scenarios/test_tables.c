/* Tables as other programs shape them, and XYZ. Where a message gives advice, it is followed. */
#include "tests/support/examples.h"

#define CLEAN " [1@1.5,-2 2@30,4][1@1.75,-2] world"
#define ROWS "0,1,1.5,-2\n0,2,30,4\n1,1,1.75,-2\n"
#define NBSP "\xc2\xa0"

#define SPOTS                                                                                      \
    "ID,TRACK_ID,POSITION_X,POSITION_Y,FRAME\nSpot ID,Track ID,X,Y,Frame\n,,(micron),(micron),\n"

Test(tables, a_header_may_have_several_rows)
{
    CHECK({SPOTS "7,1,1.5,-2,0\n8,2,30,4,0\n9,1,1.75,-2,1\n", "csv-trackmate" CLEAN},
          {SPOTS "7,1,1.5,-2,0\n8,2,30,4,0\n" SPOTS "9,1,1.75,-2,1\n", CLEAN},
          {SPOTS "7,1,1.5,-2,0\n8,,9,9,0\n9,None,8,8,0\n", "left out 2 rows without an id"},
          {"frame,id,x,y\nnumber,label,east,north\n-,-,cm,cm\n0,1,150,-200\n", "[1@1.5,-2]"},
          {"frame,id,x [cm],y [cm]\nnumber,label,east,north\n0,1,150,-200\n", "[1@1.5,-2]"},
          {",,pos,pos\n,,x,y\nframe,id,,\n" ROWS, CLEAN}, {"frame,id,pos,pos\n,,x,y\n" ROWS, CLEAN},
          {"t,id,x,y\n0:00:00,a,,\n0:00:01,a,1,2\n", "[0s ][1s a@1,2]"});
}

Test(tables, rows_may_have_names_without_a_heading)
{
    CHECK({"\"frame\" \"id\" \"x\" \"y\"\n\"1\" 0 1 1.5 -2\n\"2\" 0 2 30 4\n\"3\" 1 1 1.75 -2\n",
           CLEAN},
          {"frame;id;x;y\n4;0;1;1,5;-2\n9;0;2;30;4\n11;1;1;1,75;-2\n", CLEAN},
          {"frame,id,x,y\n0,1,1.5,-2,\n1,1,1.75,-2,\n", "[1@1.5,-2][1@1.75,-2]"},
          {"frame,id,x,y\n0,1,1.5,-2,7\n0,2,30,4,7\n", "has 5 cells, where the table has 4"});
}

Test(tables, points_and_numbers_may_stand_in_brackets)
{
    CHECK({"cycle,name,location\n0,1,{1.5,-2,0.0}\n0,2,{30,4,0.0}\n1,1,{1.75,-2,0.0}\n", CLEAN},
          {"frame,at,id\n0,(1.5, -2),\"1\"\n0,(30, 4),\"2\"\n1,(1.75, -2),\"1\"\n", CLEAN},
          {"frame id pos\n0 1 [ 1.5 -2. ]\n0 2 [30. 4.]\n1 1 [1.75 -2]\n", CLEAN},
          {"frame,id,geometry\n0,1,POINT (1.5 -2)\n", "[1@1.5,-2]"},
          {"frame,id,pos\n0,1,\"array([1.5, -2.], dtype=float32)\"\n", "[1@1.5,-2]"},
          {"frame,id,x,y\n0,1,np.float64(1.5),[-2]\n", "[1@1.5,-2]"},
          {"frame,id,x,y\n[0, 1, 1.5, -2]\n[0, 2, 30, 4]\n[1, 1, 1.75, -2]\n", CLEAN},
          {"0,a,{1.5,-2,0}\n", "[a@1.5,-2]", {.columns = "frame,id,position"}},
          {"frame,id,pos\n0,1,{1,2,3}\n0,2,{4,5,6}\n", "[1@1,2,3 2@4,5,6]", {.dimensions = 3}},
          {"frame,id,pos\n0,1,{1.5,oops}\n", "line 2: position is '{1.5,oops}'"});
}

#define SPACE                                                                                      \
    "\"BehaviorSpace results\"\n\"min-pxcor\",\"max-pxcor\",\"min-pycor\",\"max-pycor\"\n"         \
    "\"-5\",\"45\",\"-5\",\"45\"\n\"[run number]\",\"[step]\","
#define THREE_LISTS SPACE "\"[who] of turtles\",\"[xcor] of turtles\",\"[ycor] of turtles\"\n"

Test(tables, a_cell_may_list_all_agents)
{
    CHECK({THREE_LISTS "1,0,[1 2],[1.5 30],[-2 4]\n1,1,[1],[1.75],[-2]\n", CLEAN},
          {THREE_LISTS "1,0,[],[],[]\n1,1,[1],[1.75],[-2]\n", " [][1@1.75,-2]"},
          {THREE_LISTS "1,0,[1 2],[1.5 30],[-2]\n", "line 5: one list ends after 1 items"},
          {THREE_LISTS "1,0,[1],[1],[1]\n1,1,[1 2],[1.5 30],[-2 4", "truncated in line 6"},
          {THREE_LISTS "1,0,[1 2 3],[0 20 40],[0 0 0]\n1,1,[2 3 1],[40 0 20],[0 0 0]\n",
           "as [(list who xcor ycor)] of turtles"},
          {SPACE "\"[(list who xcor ycor)] of turtles\"\n1,0,[[2 30 4] [1 1.5 -2]]\n"
                 "1,1,[[1 1.75 -2]]\n1,2,[]\n",
           " [1@1.5,-2 2@30,4][1@1.75,-2][] world"},
          {SPACE "map [t -> [xcor] of t] sort turtles,map [t -> [ycor] of t] sort turtles\n"
                 "1,0,[1 2],[3 4]\n",
           " [0@1,3 1@2,4] world"},
          {"step,positions\n0,\"[(1, 2), (3, 4)]\"\n1,\"[(5, 6)]\"\n", " [0@1,2 1@3,4][0@5,6]"},
          {"id,x,y\n1,\"[1.5, 1.75]\",\"[-2, -2]\"\n2,[30],[4]\n", CLEAN});
}

#define TWO_PARTS "0,0,0,1,1\n0,0,1,5,5\n1,0,0,2,1\n1,0,1,6,5\n"
#define TWO_AGENTS " [0:0@1,1 0:1@5,5][0:0@2,1 0:1@6,5] world"

Test(tables, an_id_may_have_several_columns)
{
    CHECK({"tick,agent_id,agent_uid_rank,x,y\n" TWO_PARTS, TWO_AGENTS},
          {"tick,agent_id,agent_uid_rank,x,y\n0,0,0,1,1\n1,0,1.0,5,5\n", "[0:0@1,1][0:1@5,5]"},
          {"tick,id,species,x,y\n" TWO_PARTS, TWO_AGENTS},
          {"tick,id,species,x,y\n0,1,0,1,1\n1,1,1,2,2\n", "[1@1,1][1@2,2]"},
          {"tick,id,Home Town,x,y\n" TWO_PARTS, "give --columns 'id=id+Home Town'"},
          {"tick,id,Home Town,x,y\n" TWO_PARTS, TWO_AGENTS, {.columns = "id=id+Home Town"}},
          {"tick,id,rank,x,y\n" TWO_PARTS, "0:1@5,5r1", {.columns = "id=id+rank"}},
          {TWO_PARTS, TWO_AGENTS, {.columns = "step,id,id,x,y"}});
}

#define MIXED "0,0,1,1,1\n1,0,1,5,5\n0,1,1,2,1\n1,1,1,6,5\n"
#define SECOND " [1@5,5][1@6,5] world"
#define APPENDED "frame,id,x,y\n" ROWS "0,1,5,5\n1,1,6,5\n"

Test(tables, an_option_picks_one_of_several_runs)
{
    CHECK({"RunId,Step,AgentID,x,y\n" MIXED, "line 3: RunId is '1' here and '0' above"},
          {"RunId,Step,AgentID,x,y\n" MIXED, "with --run 0"},
          {"RunId,Step,AgentID,x,y\n" MIXED, " [1@1,1][1@2,1] world", {.run = "0"}},
          {"RunId,Step,AgentID,x,y\n" MIXED, SECOND, {.run = "1.0"}},
          {"RunId,Step,AgentID,x,y\n" MIXED, "no row belongs to --run 2", {.run = "2"}},
          {"run,frame,id,x,y\n0,0,1,1,1\n1,0,2,5,5\n", "[1@1,1 2@5,5]", {.columns = "run="}},
          {"seed,frame,id,x,y\n" MIXED, "as with --run seed=0"},
          {"seed,frame,id,x,y\n" MIXED, SECOND, {.run = "seed=1"}},
          {"seed,frame,id,x,y\n" MIXED, "--run names 'sead'", {.run = "sead=1"}},
          {"a,b,frame,id,x,y\n0,1,0,1,1,1\n1,1,0,1,2,2\n1,0,0,1,3,3\n",
           " [1@2,2] w",
           {.run = "a=1,b=1"}},
          {MIXED, SECOND, {.columns = "run,frame,id,x,y", .run = "1"}},
          {APPENDED,
           "start over on line 5: if that is another run, pick one, from --run 1 to --run 2"},
          {APPENDED, CLEAN, {.run = "1"}}, {APPENDED, SECOND, {.run = "2"}},
          {APPENDED, "the file holds 2 runs", {.run = "3"}},
          {"id,frame,x,y\n1,0,1,1\n1,1,2,2\n2,0,3,3\n1,0,5,5\n1,1,6,5\n", SECOND, {.run = "2"}});
}

Test(tables, repeats_and_typography_change_nothing)
{
    CHECK({"frame,id,x,y\n" ROWS "0,2,30,4\n", CLEAN},
          {"frame,id" NBSP ",x,y\n0,1" NBSP ",1.5,-2\n0," NBSP "2,30,4\n1,1\xa0,1.75,\u22122\n",
           CLEAN},
          {"frame id x y\n0" NBSP "1 1.5 -2\n0 2" NBSP " 30 4\n1 1 1.75D+0 -2\n", CLEAN},
          {"frame,id,x,y\n0,voil\u00e0,1,2\n1,voil\u00e0\u202f,1,2\n",
           "[voil\u00e0@1,2][voil\u00e0@1,2]"},
          {"frame;id;x;y\n0;1;1" NBSP "234,5;2,5\n", "[1@1234.5,2.5]"},
          {"frame;id;x;y\n0;1;1 2;2\n", "x is '1 2'"});
}

#define WEIGHED "frame,id,x,y,weight\n"

Test(tables, weights_may_be_fractions)
{
    CHECK({WEIGHED "0,1,0,0,0.8\n0,2,1,1,1.5\n", "[1@0,0w0.8 2@1,1w1.5]"},
          {WEIGHED "0,1,0,0,2e-6\n0,2,1,1,3.5e-6\n", "[1@0,0w2e-06 2@1,1w3.5e-06]"},
          {WEIGHED "0,1,0,0,0.333333333\n0,2,1,1,2\n", "weights are rounded to 1e-05"},
          {WEIGHED "0,1,0,0,5e7\n0,2,1,1,2500\n", "[1@0,0w5e+07 2@1,1w2500]"},
          {WEIGHED "0,1,0,0,0\n", "leave the column out with --columns weight="},
          {WEIGHED "0,1,0,0,0\n", "[1@0,0]", {.columns = "weight="}},
          {"0,1,0,0,0\n", "with _ for weight in --columns", {.columns = "frame,id,x,y,weight"}},
          {"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS ff ff pp\n0 9\n0 9\n0 1\n"
           "ITEM: ATOMS id x y v_w\n1 2 3 0.8\n",
           "[1@2,3w0.8]",
           {.columns = "weight=v_w"}});
}

Test(tables, z_is_read_where_it_holds_numbers)
{
    CHECK({"frame,id,x,y,z\n0,1,1,2,3\n0,2,4,5,nan\n0,3,7,8,9\n",
           "[1@1,2,3 3@7,8,9]",
           {.dimensions = 3}},
          {"frame,id,x,y,z\n0,1,1.5,-2,\n0,2,30,4,0\n1,1,1.75,-2,\n", CLEAN},
          {"frame,id,x,y,z\n0,1,1.5,-2,low\n0,2,30,4,high\n1,1,1.75,-2,low\n", CLEAN},
          {"# id frame x y z\n1 0 1.5 -2\n2 0 30 4\n1 1 1.75 -2\n", CLEAN});
}

Test(tables, people_who_walk_abreast_still_show_the_order)
{
    for (int stride = 1; stride <= 10; stride += 9) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int frame = 0; frame < 30; frame++)
            for (int id = 1; id <= 4; id++)
                g_string_append_printf(text, "%d.0\t%d.0\t%.2f\t%.2f\n", 780 + stride * frame, id,
                                       0.5 * frame + 0.4 * (id % 2), 0.6 * id);
        g_autofree char *found = describe(text->str, &(source_options){0});
        cr_expect(g_str_has_prefix(found, "eth [1@0.4,0.6 2@0,1.2 "), "%.200s", found);
    }
}

#define OWN_CSV "timestep_time;vehicle_id;vehicle_x;vehicle_y;vehicle_lane;vehicle_edge"

Test(tables, sumo_writes_persons_into_the_columns_of_vehicles)
{
    CHECK({OWN_CSV "\n0;a;1;2;e_0;\n0;b;3;4;;e\n",
           "b@3,4w0.5",
           {.format = "sumo", .weight = "person=0.5"}},
          {OWN_CSV "\n0;7;1;2;e_0;\n0;7;3;4;;e\n", "person:7@3,4"},
          {OWN_CSV "\n0;7;1;2;;e\n", "csv-sumo [0s 7@1,2w4]", {.weight = "vehicle=4"}},
          {OWN_CSV "\n0;7;1;2;;e\n0;7;3;4;;e\n", "add tag to SUMO's --fcd-output.attributes"},
          {OWN_CSV ";vehicle_tag\n0;7;1;2;;e;vehicle\n0;7;3;4;;e;container\n", "container:7@3,4"},
          {"timestep_time;person_id;person_x;person_y;person_lane\n0;7;1;2;\n0;7;3;4;e_0\n",
           "vehicle:7@3,4"},
          {"time;id;x;y;pos;lane\n0;7;1;2;5;e_0\n0;7;3;4;5;\n", "person:7@3,4"},
          {"0.00;a;1;2;90;car\n", "csv-sumo [0s a@1,2]", {.format = "sumo"}});
}

Test(tables, the_advice_on_columns_works)
{
    CHECK(
        {"when,label,x,y\n0,1,1,2\n", "as frame=NAME or time=NAME"},
        {"when,label,x,y\n" ROWS, CLEAN, {.columns = "frame=when,id=label"}},
        {"when,label,x,y\n" ROWS "when,label,x,y\n", CLEAN, {.columns = "frame,id,x,y"}},
        {"a,b,c,d\n0:01,Ann,1,2\n", "[0s Ann@1,2]", {.columns = "time,id,x,y"}},
        {"frame,id,East [cm],North [cm]\n0,1,100,200\n", "[1@1,2]", {.columns = "x=east,y=north"}},
        {"frame,id,x,y,x\n0,1,1,2,3\n", "[1@3,2]", {.columns = "frame,id,_,y,x"}});
}

#define ATOMS(comment, x) "2\n" comment "\nAr " #x " 2 0\nAr 3 4 0\n"
#define CELL "Lattice=\"10 0 0 0 8 0 0 0 1\" "

Test(tables, xyz_and_its_extension)
{
    CHECK({ATOMS("", 1) ATOMS("", 1.5) "\n", "xyz [0@1,2 1@3,4][0@1.5,2 1@3,4] world"},
          {"1\r\nwater\r\nO 1 2 0\r\n1\r\nwater\r\nO 2 2 0", "xyz [0@1,2][0@2,2] world"},
          {ATOMS("Atoms. Timestep: 100", 1) ATOMS("Atoms. Timestep: 150", 2), "[50t 0@2,2 1@3,4]"},
          {ATOMS(" i =  0, time = 0.0, E = -1", 1) ATOMS(" i =  5, time = 2.5, E = -1", 2),
           "[5t 0@2,2"},
          {ATOMS("Time=0", 1) ATOMS("Time=0", 2), "[0@1,2 1@3,4][0@2,2 1@3,4]"},
          {ATOMS(CELL "Time=0", 11), "[0@1,2 1@3,4] world 0,0,10,8 xy;"},
          {ATOMS(CELL "pbc=\"F T F\" Origin=\"0 -1 0\"", 11), "[0@11,2 1@3,4] world 0,-1,11,7 y;"},
          {ATOMS("Lattice=[[10,0,0],[4,8,0],[0,0,1]] pbc=[True, True, False]", 6), "[0@5,2 1@1,4]"},
          {ATOMS("Lattice=\"1 2 3\"", 1), "line 2: Lattice needs 9 values"},
          {"2\nProperties=Z:I:1:id:I:1:pos:R:3:m:R:1\n8 7 1 2 3 0.5\n1 4 5 6 7 2\n",
           "[4@5,6,7w2 7@1,2,3w0.5]",
           {.columns = "weight=m", .dimensions = 3}},
          {ATOMS("", 1) "1\n\nAr 3 4 0\n", "the atoms fall from 2 to 1"},
          {"2\n\nC 1 2 0 5\nC 3 4 0 6\n1\n\nC 3 4 0 6\n",
           "[5@1,2 6@3,4][6@3,4]",
           {.columns = "_,x,y,z,id"}},
          {ATOMS("", 1) "2\n\nAr 1 2 0\nAr 3", "its last frame has 1 of 2 atoms"},
          {ATOMS("", 1) "2\n\nAr 1 2 0\n", "xyz [0@1,2 1@3,4] world", {.allow_truncated = true}},
          {ATOMS("t=0", 1) ATOMS("t=1", 2) ATOMS("t=0", 5), " [0@5,2 1@3,4] world", {.run = "2"}},
          {"3\nframe id x y\n0 1 1.5 -2\n", "csv [1@1.5,-2]"});
}
