# Writes the CSV of `crowdcut record` as another program would.
# Usage: awk -F, -v format=NAME -f formats.awk FILE.csv

function end_snapshot(    i) {
    printf "ITEM: TIMESTEP\n%d\nITEM: NUMBER OF ATOMS\n%d\n", 10 * frame, count
    print "ITEM: BOX BOUNDS ff ff pp\n0 1000\n0 1000\n-1 1\nITEM: ATOMS id type x y z"
    for (i = 0; i < count; i++)
        print atoms[i]
    count = 0
}

BEGIN {
    head["petrack"] = "# framerate: 25 fps\n# id frame x/m y/m z/m"
    head["mesa"] = "Step,AgentID,Position"
    head["vadere"] = "pedestrianId simTime endTime-PID1 startX-PID1 startY-PID1 endX-PID1 endY-PID1"
    head["sumo-csv"] = "timestep_time;person_id;person_x;person_y;person_speed"
    head["sumo"] = "<fcd-export>\n<timestep time=\"0\">"
    if (format in head)
        print head[format]
}

NR == 1 { next }
$1 != frame && format == "lammps" { end_snapshot() }
$1 != frame && format == "sumo" { printf "</timestep>\n<timestep time=\"%.2f\">\n", $1 / 25 }
{ frame = $1 }

format == "eth" { print $1 "\t" $2 "\t" $3 "\t" $4 }
format == "petrack" { print $2, $1, $3, $4, "1.75" }
format == "mesa" { print $1 "," $2 ",\"(" $3 ", " $4 ")\"" }
format == "vadere" { print $2, $1 * 0.4, $1 * 0.4 + 0.2, $3, $4, $3, $4 }
format == "sumo-csv" { print $1 / 25 ";p" $2 ";" $3 ";" $4 ";1.25" }
format == "sumo" { print "  <person id=\"p" $2 "\" x=\"" $3 "\" y=\"" $4 "\" angle=\"90.00\" speed=\"1.25\"/>" }
format == "lammps" { atoms[count++] = $2 " " $5 " " $3 " " $4 " 0" }

END {
    if (format == "lammps")
        end_snapshot()
    if (format == "sumo")
        print "</timestep>\n</fcd-export>"
}
