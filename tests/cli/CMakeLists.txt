statescope_test(cli_test SOURCES parse_test.cpp record_table_test.cpp LINK statescope_cli_text)
