# Adds the page of --html to csim_model: its style, its scripts, and Chart.js with its licence.

# Debian's libjs-chart.js, or npm's chart.js in a global prefix.
find_file(CSIM_CHART_JS NAMES chart.umd.min.js chart.min.js
          PATHS ${CMAKE_PREFIX_PATH} ENV CONDA_PREFIX /usr /usr/local
          PATH_SUFFIXES share/javascript/chart.js lib/node_modules/chart.js/dist NO_DEFAULT_PATH)
if(CSIM_CHART_JS)
  cmake_path(GET CSIM_CHART_JS PARENT_PATH chart_folder)
  find_file(CSIM_CHART_JS_LICENCE NAMES LICENSE.md copyright NO_DEFAULT_PATH REQUIRED
            PATHS ${chart_folder}/.. ${chart_folder}/../../doc/libjs-chart.js)
  set(chart_files ${CSIM_CHART_JS} ${CSIM_CHART_JS_LICENCE})
else()
  message(WARNING "Chart.js was not found, so pages will have no charts; see docs/page.md")
endif()

set(web ${PROJECT_SOURCE_DIR}/runtime/src/model/page/web)
file(GLOB web_files CONFIGURE_DEPENDS ${web}/*)
add_custom_command(
  OUTPUT page_text.cpp
  COMMAND ${CMAKE_COMMAND} -Dweb=${web} "-Dchart_files=${chart_files}" -Doutput=page_text.cpp
          -P ${CMAKE_CURRENT_LIST_DIR}/embed-page.cmake
  DEPENDS ${web_files} ${chart_files} ${CMAKE_CURRENT_LIST_DIR}/embed-page.cmake
  COMMENT "Embedding the page"
  VERBATIM)
target_sources(csim_model PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_text.cpp)
