# Fills in page.html from the folder `web` and from `chart_files`, and writes it to `output` as two
# string literals, which cost next to nothing to compile and to link.
if(chart_files)
  list(GET chart_files 0 library)
  list(GET chart_files 1 licence)
  file(READ ${library} CHART_JS)
  file(READ ${licence} CHART_JS_LICENCE)
endif()
file(READ ${web}/page.css STYLE)
file(GLOB scripts ${web}/*.js)
foreach(script IN LISTS scripts)
  file(READ ${script} text)
  string(APPEND SCRIPTS "${text}")
endforeach()

set(DATA ")csim\";\nextern const char* const kPageTail = R\"csim(")
file(READ ${web}/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${output}
     "namespace csim::model {\nextern const char* const kPageHead = R\"csim(${page})csim\";\n}\n")
