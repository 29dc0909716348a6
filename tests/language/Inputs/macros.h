// Generated code has members of these names.
#define delay 1
#define next 2
