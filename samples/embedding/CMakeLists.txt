cmake_minimum_required(VERSION 4.4)
project(csim_embedding_samples LANGUAGES CXX)

# A project that has taken C-SIM by FetchContent already has its targets.
if(NOT TARGET csim::runtime)
  find_package(csim REQUIRED)
endif()

add_executable(lockstep lockstep.cpp)
target_link_libraries(lockstep PRIVATE csim::runtime)

if(TARGET csim::csimc)
  csim_add_model(call_centre call_centre.csim)
  add_executable(cheapest_staffing cheapest_staffing.cpp)
  target_link_libraries(cheapest_staffing PRIVATE call_centre)
endif()
