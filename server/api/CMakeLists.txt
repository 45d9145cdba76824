# The table of methods is apart from the server, for clients.
statescope_library(statescope_methods SOURCES methods.cpp PUBLIC statescope_json)
