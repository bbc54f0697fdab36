# Prints a scenario that nothing was tuned to: a town of random houses, with wanderers, waves of
# visitors, exits and weights. Usage: awk -v seed=N -v houses=N -v agents=N -v seconds=N -f town.awk

function between(low, high) { return low + rand() * (high - low) }

# Stays within 13 m of its centre, so the streets stay open.
function house(x, y,    sides, turn, i, angle, radius, outline) {
    sides = int(between(3, 8))
    turn = between(0, 6.28)
    for (i = 0; i < sides; i++) {
        angle = turn + 6.28 * i / sides
        radius = between(9, 13)
        outline = outline sprintf("%s%.2f %.2f", i ? ", " : "", x + radius * cos(angle), y + radius * sin(angle))
    }
    printf "  <wall polygon=\"%s\"/>\n", outline
}

function district(name, share,    x, y) {
    x = between(0, 1 - share) * width
    y = between(0, 1 - share) * height
    printf "  <place name=\"%s\" box=\"%.1f %.1f %.1f %.1f\"/>\n", name, x, y, x + share * width, y + share * height
}

BEGIN {
    srand(seed)
    columns = int(sqrt(houses * between(1, 3)))
    rows = int(houses / columns)
    width = 30 * columns
    height = 30 * rows
    printf "<scenario version=\"1\" duration=\"%g\" sector-size=\"%d\" view=\"%d\">\n", seconds, between(8, 20), between(3, 8)
    printf "  <area box=\"0 0 %d %d\"/>\n", width, height
    for (i = 0; i < columns * rows; i++)
        house(15 + 30 * (i % columns), 15 + 30 * int(i / columns))
    for (i = 0; i < 4; i++)
        printf "  <place name=\"gates\" box=\"%d %d %d %d\"/>\n", x = between(0, width - 10), y = i % 2 * (height - 2), x + 10, y + 2
    district("homes", between(0.5, 0.8))
    district("shops", between(0.3, 0.5))
    district("station", between(0.3, 0.5))
    printf "  <group count=\"%d\"> <goal/> <goal in=\"shops\"/> <loop/> </group>\n", 0.3 * agents
    printf "  <group count=\"%d\" in=\"homes\" weight=\"1..4\"> <exit in=\"gates\"/> </group>\n", 0.5 * agents
    printf "  <spawn every=\"%g..%g\" waves=\"5\">\n", seconds / 10, seconds / 5
    printf "    <group count=\"%d\" in=\"station\" speed=\"normal(1.4, 0.2)\" weight=\"2\">\n", 0.04 * agents
    print "      <goal in=\"shops\"/> <exit in=\"gates\"/>\n    </group>\n  </spawn>\n</scenario>"
}
