/* The floor of the speed benchmark: libyaml's events for a file, with nothing done to them. */
#include <stdio.h>

#include <yaml.h>

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    yaml_parser_t parser;
    if (!file || !yaml_parser_initialize(&parser))
        return 2;
    yaml_parser_set_input_file(&parser, file);

    yaml_event_type_t type = YAML_NO_EVENT;
    for (yaml_event_t event; type != YAML_STREAM_END_EVENT && yaml_parser_parse(&parser, &event);) {
        type = event.type;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    fclose(file);
    return type != YAML_STREAM_END_EVENT;
}
