# Run gnuplot on this file, in this folder, to redraw the figure as SVG. For another format:
#   gnuplot -e "format='pdf'" FILE.gp    (or 'png')
reset
set encoding utf8
if (!exists("format")) { format = "svg" }
if (format eq "svg") {
    set terminal svg size width, height noenhanced font "Arial,13" background "white"
}
if (format eq "png") {
    set terminal pngcairo size 3 * width / 2, 3 * height / 2 noenhanced font "Arial,13" \
        fontscale 1.02 linewidth 1.5 dashlength 1.2 pointscale 1.5
}
if (format eq "pdf") {
    set terminal pdfcairo size width / 96.0, height / 96.0 noenhanced font "Arial,13" \
        fontscale 0.5 linewidth 0.75
}
if (format eq "gif") {
    set terminal gif animate delay 15 size width, height noenhanced font "Arial,10"
}
set output name.".".format
data = name.".dat"
picture(number) = sprintf("panels/%s.%d.png", name, number)

# gnuplot 6 would blank a circle around the middle of each error bar.
set pointintervalbox 0
set border 3 linecolor "#555555"
set tics nomirror out scale 0.6 textcolor "#222222"
set style line 100 linecolor "#e4e4e4" linewidth 1
set key at screen 0.5, screen 6.0 / height center bottom Left reverse samplen 3
if (format eq "svg") {
    # Its lines of text stand further apart than the other terminals'.
    set key spacing 0.8
    set title offset 0, -0.5
    set xtics offset 0, 0.3
    set ytics offset 0.5, 0
    set xlabel offset 0, 0.9
    set ylabel offset 1.5, 0
}
