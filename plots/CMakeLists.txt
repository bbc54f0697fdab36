crowdcut_folder(plots)
target_link_libraries(plots PUBLIC metrics)
