#!/usr/bin/env bash
# Live equals replay in three dimensions, at level regions, on a sparse trace in a box that changes,
# on roads, with subscriptions that linger, and with a price for pairs.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"
# shellcheck source=tests/support/live.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/live.sh"

# dump BOUNDARIES STRIDE: atoms that drift, come and go, in a box that grows where it does not wrap.
dump() {
    awk -v ends="$1" -v stride="$2" 'BEGIN { srand(3); split(ends, end)
        for (f = 0; f < 8; f++) {
            print "ITEM: TIMESTEP\n" (stride > 1 ? 200 : 100) * f "\nITEM: NUMBER OF ATOMS\n" 400
            print "ITEM: BOX BOUNDS " ends
            for (a = 1; a <= 3; a++) print 0, size[a] = 10.37 + (end[a] == "ss" ? f : 0)
            print "ITEM: ATOMS id type x y z"
            for (i = 5 * f; i < 5 * f + 400; i++) {
                printf "%d 1", i + 1
                for (a = 1; a <= 3; a++) {
                    p = (i, a) in at ? at[i, a] + stride * (rand() - 0.3) : 9 * rand() ^ a
                    if (end[a] == "pp") p -= size[a] * int(p / size[a] + 9) - size[a] * 9
                    else p = p < 0 ? -p : p >= size[a] ? 2 * size[a] - p - 0.001 : p
                    printf " %.3f", at[i, a] = p
                }
                print ""
            } } }'
}
dump "pp pp pp" 0.4 >dense.dump
dump "pp ss ss" 4 >sparse.dump
pairs=(--costs "pair=0.1")

for choice in kmeans:every=2 kmeans:level=agents:every=3; do
    agree_with_compare dense.dump -p "$choice" --ranks 3 --sector-size 2 --view 1.5 "${pairs[@]}"
    expect_output "subscriptions, pairs"
done
agree dense.dump -p static:level=sectors --ranks 2 --sector-size 2 --view 1.5 --sync neighbours

# A lone rank gets nothing but its own images, which are no traffic.
agree_with_compare dense.dump -p static:level=regions --ranks 1 --view 2.5 "${pairs[@]}"
holds "$(metric halo) > 400 && $(total halo_bytes) == 0 && $(metric messages) == 0"
agree_with_compare dense.dump -p lammps-rcb:every=2 --ranks 5 --view 2.5 "${pairs[@]}"
expect_output "ghosts, pairs"
agree dense.dump -p lammps-shift:every=2 --ranks 2 --view 12 "${pairs[@]}"
agree_with_compare dense.dump -p lammps-rcb:every=1 --ranks 3 --view 1 --dimensions 2

for choice in lammps-shift:interval=50 lammps-rcb:every=2 metis:interval=50:linger=30 \
    kmeans:level=agents:interval=150; do
    agree_with_compare sparse.dump -p "$choice" --ranks 4 --sector-size 2 --view 1.5
    expect_output "frames are added"
done
agree sparse.dump -p lammps-rcb --ranks 3 --view 1.5 --frames pictures --frames-every 4
expect_equal "$(ls pictures)" "$(printf 'frame-%07d.png\n' 0 4)"

# A crowd moves alike on ghosts, of 8 bytes each.
agree_with_compare evacuation --agents 3000 --duration 2 -p lammps-rcb:every=10 --ranks 4
holds "$(metric halo) > 0 && ($(total halo_bytes) - 8 * 50 * $(metric halo)) ^ 2 < 1e-6"
expect_exit 2 "$CROWDCUT" live groups -p lammps-rcb --sync full
expect_output "ghosts by distance"

# Two-way roads between 4 by 4 junctions. Both ways lie on one line, so only the lane tells them apart.
awk 'function road(a, b, c, d) {
         name[++roads] = "r" a b c d; x[roads] = a; y[roads] = b; dx[roads] = c - a; dy[roads] = d - b
         printf "<edge id=\"%s\" from=\"j%d%d\" to=\"j%d%d\"><lane id=\"%s_0\" index=\"0\" length=\"100\" " \
             "shape=\"%d,%d %d,%d\"/></edge>\n", name[roads], a, b, c, d, name[roads],
             100 * a, 100 * b, 100 * c, 100 * d >"town.net.xml" }
     function follows(r, s) { return x[s] == x[r] + dx[r] && y[s] == y[r] + dy[r] }
     BEGIN { srand(5); print "<net>" >"town.net.xml"
         for (i = 0; i < 4; i++) for (j = 0; j < 3; j++) {
             road(i, j, i, j + 1); road(i, j + 1, i, j); road(j, i, j + 1, i); road(j + 1, i, j, i) }
         for (r = 1; r <= roads; r++) for (s = 1; s <= roads; s++) if (follows(r, s))
             printf "<connection from=\"%s\" to=\"%s\"/>\n", name[r], name[s] >"town.net.xml"
         print "</net>" >"town.net.xml"
         print "<fcd-export>"
         for (t = 0; t < 40; t++) {
             printf "<timestep time=\"%d\">\n", t
             for (v = 3 * t; v < 3 * t + 80; v++) {
                 if (!(v in on)) { on[v] = 1 + int(roads * rand()); done[v] = rand() }
                 if ((done[v] += 0.15) >= 1) {
                     do s = 1 + int(roads * rand()); while (!follows(on[v], s))
                     on[v] = s; done[v]--
                 }
                 r = on[v]
                 printf "<vehicle id=\"v%d\" x=\"%.2f\" y=\"%.2f\" lane=\"%s_0\"/>\n", v,
                     100 * (x[r] + done[v] * dx[r]), 100 * (y[r] + done[v] * dy[r]), name[r]
             }
             print "</timestep>"
         }
         print "</fcd-export>" }' >town.fcd.xml
town=(town.fcd.xml --sectors town.net.xml --view 30 --ranks 3)
agree_with_compare "${town[@]}" -p kmeans:level=agents:every=7
agree_with_compare "${town[@]}" -p metis:every=7:linger=50
holds "$(metric cut) > 0 && $(metric handovers) > 0"
expect_exit 2 "$CROWDCUT" live "${town[@]}" --sync neighbours
expect_output "needs a grid"

# Agent 2 sees the other rank's sector in frames 1 and 4 only.
{
    echo frame,id,x,y
    for f in {0..8}; do
        printf '%s\n' "$f,1,15,5" "$f,2,$((f == 1 || f == 4 ? 9 : 5)),5"
    done
} >glance.csv
# lingering TICKS prints the subscriptions begun, and the positions sent.
lingering() {
    agree glance.csv -p "static:level=sectors:linger=$1" --ranks 2 --world 0,0,20,10 \
        --sector-size 10 --view 2 --ticks-per-frame 1
    echo "$(metric subscriptions) $(($(total halo_bytes) / 8))"
}
expect_equal "$(lingering 0)" "2 2"
expect_equal "$(lingering 1)" "2 4"
expect_equal "$(lingering 2)" "1 6"
for choice in metis:every=5 kmeans:level=agents:every=5; do
    agree_with_compare chaos --agents 600 --duration 6 --sector-size 10 -p "$choice:linger=7" --ranks 4
done

# Halo agents and sectors of a given size.
sized=(chaos --agents 600 --duration 2 -p metis:every=5 --ranks 3)
agree "${sized[@]}"
plain=("$(total halo_bytes)" "$(total migration_bytes)" "$(total subscription_bytes)")
agree "${sized[@]}" --halo-bytes 200 --sector-bytes 1000
holds "$(metric handovers) > 0 && $(metric subscriptions) > 0"
expect_equal "$(total halo_bytes) $(total migration_bytes) $(total subscription_bytes)" \
    "$((plain[0] * 25)) $((plain[1] + 1000 * $(metric handovers))) $((plain[2] + 1000 * $(metric subscriptions)))"
