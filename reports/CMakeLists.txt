crowdcut_folder(reports)
target_link_libraries(reports PUBLIC plots)
