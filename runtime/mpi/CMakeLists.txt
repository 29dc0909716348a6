# csim-mpi is built where MPI is found. It is the only program that links MPI.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  add_executable(csim-mpi main.cpp ../src/model/driver/system.cpp ../src/system/files.cpp)
  target_include_directories(csim-mpi PRIVATE ../src)
  target_link_libraries(csim-mpi PRIVATE MPI::MPI_CXX)
endif()
