# Lets the benchmark time the peer libraries' own entry points.
foreach(symbol METIS_PartGraphKway SCOTCH_graphRepart Zoltan_LB_Partition)
  target_link_options(bench_partitioners PRIVATE "LINKER:--wrap=${symbol}")
endforeach()
