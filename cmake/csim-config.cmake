include(CMakeFindDependencyMacro)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/csim-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/csim-models.cmake)
