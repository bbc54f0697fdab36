# Lets the benchmark time the peer libraries' own entry points.
foreach(symbol METIS_PartGraphKway SCOTCH_graphRepart Zoltan_LB_Partition
               Zoltan_LB_Point_PP_Assign Zoltan_LB_Free_Part)
  target_link_options(bench_partitioners PRIVATE "LINKER:--wrap=${symbol}")
endforeach()
