# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_wirelens_global_optspecs
    string join \n color= limit= h/help V/version
end

function __fish_wirelens_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_wirelens_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_wirelens_using_subcommand
    set -l cmd (__fish_wirelens_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c wirelens -n "__fish_wirelens_needs_command" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_needs_command" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_needs_command" -s V -l version -d 'Print version'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "annotate" -d 'Show what every byte of a payload means, and why a broken one is broken'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "decode" -d 'Turn payloads into JSON Lines'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "encode" -d 'Turn JSON into payloads, or the rows of `decode --meta` into records'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "scan" -d 'Count what a dump or a topic holds, and find its bad records'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "identify" -d 'Find the schema that wrote a payload whose ID is lost or unknown'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "redact" -d 'Replace every value, and keep the structure and the fault, so that a payload can be shared'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "diff" -d 'Check that a new schema is compatible with older ones, and prove each break'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "prefix" -d 'Strip, add or rewrite schema-ID prefixes, leaving the bodies as they are'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "migrate" -d 'Move subjects from one registry to another, and prove that nothing was lost'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "copy" -d 'Copy topics and their consumer groups exactly once, and prove that nothing was lost'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "registry" -d 'Browse a registry, or register a folder\'s schemas'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "topics" -d 'List a cluster\'s topics with their sizes and subjects, or a consumer group\'s lag'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "skip" -d 'Move a stopped consumer group past the one record that it is stuck on'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "profiles" -d 'List the profiles: the clusters and registries that @NAME stands for'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "manual" -d 'Write a manual page for each command'
complete -c wirelens -n "__fish_wirelens_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l record -d 'Only this record of the input, counting from 1' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l part -d 'Read the keys or the values; the schema flags then describe those' -r -f -a "key\t''
value\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l path -d 'Show only this part, such as items[0] or items[].sku, and fold the rest' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l depth -d 'Show only N levels of nesting, counted from --path if that is given' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l report -d 'Report format' -r -f -a "text\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l key -d 'Only records with this key, as text, a number or JSON; repeat it to match any of several' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l header -d 'Only records that have this header, and this value if one is given' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l where -d 'Only records that match this jq expression, such as \'.value.customer.id == 1290\'. It sees the JSON of `decode --meta`' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l max -d 'Stop after N matching records' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l hex -d 'One payload, in hex' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l base64 -d 'One payload, in base64' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l read -d 'Input format [default: raw; an Avro container is detected]' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
hexdump\t'One payload, as xxd or hexdump -C print it'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
json\t'JSON values one after another, such as JSON Lines'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'
kcat\t'The output of kcat -J'
lambda\t'AWS Lambda\'s Kafka events'
segment\t'A Kafka log segment'
pulsar\t'Pulsar message frames'"
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l unwrap -d 'Remove these encodings from each value, outermost first' -r -f -a "hex\t''
base64\t''
gzip\t''
zlib\t''
zstd\t''
lz4\t''
snappy\t''
spring\t'Spring Cloud Stream\'s embedded headers, which become the record\'s'"
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l partition -d 'Read only these partitions' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l offset -d 'Read only the record at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l from-offset -d 'Start each partition at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l to-offset -d 'End each partition at this offset, inclusive' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l since -d 'Start at this time: 2024-01-02T03:04:05Z, a UTC date, milliseconds, or an age such as 15m' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l until -d 'End before this time' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l last -d 'Start this many offsets before the end of each partition' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l from-group -d 'Start at this consumer group\'s committed offsets; the group is not changed' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l at-group -d 'Read only the record at each of this consumer group\'s committed offsets' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l count -d 'Stop after reading N records in total' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -s s -l schema -d 'The writer\'s schema: .avsc, .avdl, .proto, a descriptor set, .thrift, JSON Schema, or a Connect or Pulsar schema. Also git:REV:PATH, or SUBJECT@VERSION with -r' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -s I -l include -d 'Also look in this folder for imports and named types' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -s t -l type -d 'The payload\'s message, record or struct, by its full or short name' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -s f -l format -d 'The payload\'s format [default: from the schema or the bytes]' -r -f -a "avro\t''
protobuf\t''
thrift-binary\t''
thrift-compact\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -s r -l registry -d 'The schema registry; repeat it if a topic uses several [default: from the profile, schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l prefix -d 'The kind of schema-ID prefix' -r -f -a "auto\t''
none\t''
confluent\t''
confluent-guid\t''
glue\t''
single-object\t''
apicurio\t''
apicurio-long\t''
cloudera\t''
azure\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l topic -d 'The topic that a dump came from, for looking up its schemas in a registry' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l key-schema -d 'The schema of keys that have none in a registry' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l key-type -d 'The keys\' root type, in --key-schema or else in --schema' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l reader-schema -d 'Read as a consumer with this schema would: Avro\'s defaults, promotions and aliases apply' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l reader-type -d 'The root type in --reader-schema [default: the type with the writer\'s name, or else the schema\'s root]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l reader-include -d 'Look in this folder for the imports of --reader-schema [default: those of -I]' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l bits -d 'Show the bits of varints and tags, one per row'
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l full -d 'Show everything, also long values and all of a large broken payload'
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l around-fault -d 'Show only the bytes around the fault [default in the text report of a large payload]'
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l uncommitted -d 'Also read aborted and open transactions of a topic or a segment'
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -l follow -d 'Wait for new records, until Ctrl-C'
complete -c wirelens -n "__fish_wirelens_using_subcommand annotate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l json -d 'Which JSON to write' -r -f -a "plain\t'One mapping for every format'
spec\t'The format\'s own: Avro\'s JSON encoding, or ProtoJSON'"
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l bytes -d 'How plain JSON encodes bytes' -r -f -a "base64\t''
hex\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l report -d 'Report format of --changes' -r -f -a "text\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l placeholder -d 'The connector\'s unavailable.value.placeholder' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l replica-identity -d 'The PostgreSQL table\'s REPLICA IDENTITY, which its events do not always show' -r -f -a "default\t'An old row has only its primary key'
full\t'An old row is whole'"
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l version-from -d 'Where a record\'s version is: a JSON pointer such as /version, or header:NAME' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l select-version -d 'Keep only the records of these versions' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -s o -l output -d 'Write to this file, which is replaced atomically' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l key -d 'Only records with this key, as text, a number or JSON; repeat it to match any of several' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l header -d 'Only records that have this header, and this value if one is given' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l where -d 'Only records that match this jq expression, such as \'.value.customer.id == 1290\'. It sees the JSON of `decode --meta`' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l max -d 'Stop after N matching records' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l hex -d 'One payload, in hex' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l base64 -d 'One payload, in base64' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l read -d 'Input format [default: raw; an Avro container is detected]' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
hexdump\t'One payload, as xxd or hexdump -C print it'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
json\t'JSON values one after another, such as JSON Lines'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'
kcat\t'The output of kcat -J'
lambda\t'AWS Lambda\'s Kafka events'
segment\t'A Kafka log segment'
pulsar\t'Pulsar message frames'"
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l unwrap -d 'Remove these encodings from each value, outermost first' -r -f -a "hex\t''
base64\t''
gzip\t''
zlib\t''
zstd\t''
lz4\t''
snappy\t''
spring\t'Spring Cloud Stream\'s embedded headers, which become the record\'s'"
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l partition -d 'Read only these partitions' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l offset -d 'Read only the record at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l from-offset -d 'Start each partition at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l to-offset -d 'End each partition at this offset, inclusive' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l since -d 'Start at this time: 2024-01-02T03:04:05Z, a UTC date, milliseconds, or an age such as 15m' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l until -d 'End before this time' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l last -d 'Start this many offsets before the end of each partition' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l from-group -d 'Start at this consumer group\'s committed offsets; the group is not changed' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l at-group -d 'Read only the record at each of this consumer group\'s committed offsets' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l count -d 'Stop after reading N records in total' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -s s -l schema -d 'The writer\'s schema: .avsc, .avdl, .proto, a descriptor set, .thrift, JSON Schema, or a Connect or Pulsar schema. Also git:REV:PATH, or SUBJECT@VERSION with -r' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -s I -l include -d 'Also look in this folder for imports and named types' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -s t -l type -d 'The payload\'s message, record or struct, by its full or short name' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -s f -l format -d 'The payload\'s format [default: from the schema or the bytes]' -r -f -a "avro\t''
protobuf\t''
thrift-binary\t''
thrift-compact\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -s r -l registry -d 'The schema registry; repeat it if a topic uses several [default: from the profile, schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l prefix -d 'The kind of schema-ID prefix' -r -f -a "auto\t''
none\t''
confluent\t''
confluent-guid\t''
glue\t''
single-object\t''
apicurio\t''
apicurio-long\t''
cloudera\t''
azure\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l topic -d 'The topic that a dump came from, for looking up its schemas in a registry' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l key-schema -d 'The schema of keys that have none in a registry' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l key-type -d 'The keys\' root type, in --key-schema or else in --schema' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l reader-schema -d 'Read as a consumer with this schema would: Avro\'s defaults, promotions and aliases apply' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l reader-type -d 'The root type in --reader-schema [default: the type with the writer\'s name, or else the schema\'s root]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l reader-include -d 'Look in this folder for the imports of --reader-schema [default: those of -I]' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l meta -d 'Wrap each value with its position, headers, key and schema ID'
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l keep-bad -d 'With --meta, also print bad records, with their bytes in value_base64 and the fault in error'
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l changes -d 'Show Debezium events as their operation, table, key and the columns that changed'
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l uncommitted -d 'Also read aborted and open transactions of a topic or a segment'
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -l follow -d 'Wait for new records, until Ctrl-C'
complete -c wirelens -n "__fish_wirelens_using_subcommand decode" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l json -d 'Which JSON to read' -r -f -a "plain\t'One mapping for every format'
spec\t'The format\'s own: Avro\'s JSON encoding, or ProtoJSON'"
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l bytes -d 'How plain JSON encodes bytes' -r -f -a "base64\t''
hex\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l null -d 'What a JSON null means if the schema\'s type can be null' -r -f -a "value\t'A null value, encoded with the schema'
tombstone\t'A record with no value'"
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l id -d 'The schema ID to write: a number or a UUID. With -r, it also names the schema [default: that of -s SUBJECT@VERSION]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l place -d 'Where to write the ID' -r -f -a "prefix\t'Before the body'
header\t'In a record header'"
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l hex -d 'One payload, in hex' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l base64 -d 'One payload, in base64' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l unwrap -d 'Remove these encodings from each value, outermost first' -r -f -a "hex\t''
base64\t''
gzip\t''
zlib\t''
zstd\t''
lz4\t''
snappy\t''
spring\t'Spring Cloud Stream\'s embedded headers, which become the record\'s'"
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l partition -d 'Read only these partitions' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l offset -d 'Read only the record at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l from-offset -d 'Start each partition at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l to-offset -d 'End each partition at this offset, inclusive' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l since -d 'Start at this time: 2024-01-02T03:04:05Z, a UTC date, milliseconds, or an age such as 15m' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l until -d 'End before this time' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l last -d 'Start this many offsets before the end of each partition' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l from-group -d 'Start at this consumer group\'s committed offsets; the group is not changed' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l at-group -d 'Read only the record at each of this consumer group\'s committed offsets' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l count -d 'Stop after reading N records in total' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -s s -l schema -d 'The writer\'s schema: .avsc, .avdl, .proto, a descriptor set, .thrift, JSON Schema, or a Connect or Pulsar schema. Also git:REV:PATH, or SUBJECT@VERSION with -r' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -s I -l include -d 'Also look in this folder for imports and named types' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -s t -l type -d 'The payload\'s message, record or struct, by its full or short name' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -s f -l format -d 'The payload\'s format [default: from the schema or the bytes]' -r -f -a "avro\t''
protobuf\t''
thrift-binary\t''
thrift-compact\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -s r -l registry -d 'The schema registry; repeat it if a topic uses several [default: from the profile, schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l prefix -d 'The kind of schema-ID prefix' -r -f -a "auto\t''
none\t''
confluent\t''
confluent-guid\t''
glue\t''
single-object\t''
apicurio\t''
apicurio-long\t''
cloudera\t''
azure\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l topic -d 'The topic that a dump came from, for looking up its schemas in a registry' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -s o -l output -d 'Write to a file (replaced atomically), kafka://HOST:PORT/TOPIC or @PROFILE/TOPIC' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l write -d 'Output format' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'"
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l codec -d 'How to compress a container\'s blocks [default: null]' -r -f -a "null\t''
deflate\t''
snappy\t''
bzip2\t''
xz\t''
zstandard\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l group -d 'From topic to topic: the consumer group on the target that stores the progress' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l allow-loss -d 'Accept losing these on the way to the topic of -o' -r -f -a "timestamps\t'The time of writing replaces a timestamp of 0, or all where the target has LogAppendTime'
retention\t'The target\'s retention deletes records that the source keeps'
order\t'With --repartition, a key that the source has in several partitions may change its order'
keys\t'In a compacted topic, keys that differ only in their schema ID become one'
duplicates\t'With --append, records that the target already has are written again'
dropped\t'What earlier runs of the copy have dropped stays out'
unconverted\t'What earlier runs of the copy have kept unconverted stays so'
continuity\t'The copy resumes although its place in the source is not certain, or the flags have changed'"
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l target-config -d 'A file of client properties for the topic of -o' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l target-property -d 'One client property for the topic of -o' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l read -d 'Input format [default: json]' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
hexdump\t'One payload, as xxd or hexdump -C print it'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
json\t'JSON values one after another, such as JSON Lines'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'
kcat\t'The output of kcat -J'
lambda\t'AWS Lambda\'s Kafka events'
segment\t'A Kafka log segment'
pulsar\t'Pulsar message frames'"
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l key-schema -d 'The schema of keys that have none in a registry' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l key-type -d 'The keys\' root type, in --key-schema or else in --schema' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l meta -d 'Take the rows of `decode --meta`, and write their keys, headers, schema IDs and tombstones'
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l keep-partitions -d 'Write each row to its own partition, and not to the one that the topic has for its key'
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l repartition -d 'Write each row where Java\'s producer puts its key, wherever the topic\'s other keys lie'
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l dry-run -d 'Check everything, and write nothing'
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l uncommitted -d 'Also read aborted and open transactions of a topic or a segment'
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -l follow -d 'Wait for new records, until Ctrl-C'
complete -c wirelens -n "__fish_wirelens_using_subcommand encode" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l part -d 'Read the keys or the values; the schema flags then describe those' -r -f -a "key\t''
value\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l by -d 'Count records by this jq expression, such as .value.status. It sees the JSON of `decode --meta`' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l bytes -d 'How plain JSON encodes bytes' -r -f -a "base64\t''
hex\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l version-from -d 'Count by version: a JSON pointer such as /version, or header:NAME' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l expect-version -d 'Exit 1 unless every record has one of these versions' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l report -d 'Report format' -r -f -a "text\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l key -d 'Only records with this key, as text, a number or JSON; repeat it to match any of several' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l header -d 'Only records that have this header, and this value if one is given' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l where -d 'Only records that match this jq expression, such as \'.value.customer.id == 1290\'. It sees the JSON of `decode --meta`' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l max -d 'Stop after N matching records' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l hex -d 'One payload, in hex' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l base64 -d 'One payload, in base64' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l read -d 'Input format [default: raw; an Avro container is detected]' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
hexdump\t'One payload, as xxd or hexdump -C print it'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
json\t'JSON values one after another, such as JSON Lines'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'
kcat\t'The output of kcat -J'
lambda\t'AWS Lambda\'s Kafka events'
segment\t'A Kafka log segment'
pulsar\t'Pulsar message frames'"
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l unwrap -d 'Remove these encodings from each value, outermost first' -r -f -a "hex\t''
base64\t''
gzip\t''
zlib\t''
zstd\t''
lz4\t''
snappy\t''
spring\t'Spring Cloud Stream\'s embedded headers, which become the record\'s'"
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l partition -d 'Read only these partitions' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l offset -d 'Read only the record at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l from-offset -d 'Start each partition at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l to-offset -d 'End each partition at this offset, inclusive' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l since -d 'Start at this time: 2024-01-02T03:04:05Z, a UTC date, milliseconds, or an age such as 15m' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l until -d 'End before this time' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l last -d 'Start this many offsets before the end of each partition' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l from-group -d 'Start at this consumer group\'s committed offsets; the group is not changed' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l at-group -d 'Read only the record at each of this consumer group\'s committed offsets' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l count -d 'Stop after reading N records in total' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -s s -l schema -d 'The writer\'s schema: .avsc, .avdl, .proto, a descriptor set, .thrift, JSON Schema, or a Connect or Pulsar schema. Also git:REV:PATH, or SUBJECT@VERSION with -r' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -s I -l include -d 'Also look in this folder for imports and named types' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -s t -l type -d 'The payload\'s message, record or struct, by its full or short name' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -s f -l format -d 'The payload\'s format [default: from the schema or the bytes]' -r -f -a "avro\t''
protobuf\t''
thrift-binary\t''
thrift-compact\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -s r -l registry -d 'The schema registry; repeat it if a topic uses several [default: from the profile, schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l prefix -d 'The kind of schema-ID prefix' -r -f -a "auto\t''
none\t''
confluent\t''
confluent-guid\t''
glue\t''
single-object\t''
apicurio\t''
apicurio-long\t''
cloudera\t''
azure\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l topic -d 'The topic that a dump came from, for looking up its schemas in a registry' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l key-schema -d 'The schema of keys that have none in a registry' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l key-type -d 'The keys\' root type, in --key-schema or else in --schema' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l reader-schema -d 'Read as a consumer with this schema would: Avro\'s defaults, promotions and aliases apply' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l reader-type -d 'The root type in --reader-schema [default: the type with the writer\'s name, or else the schema\'s root]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l reader-include -d 'Look in this folder for the imports of --reader-schema [default: those of -I]' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l list -d 'List every bad record, not only the first of each partition'
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l uncommitted -d 'Also read aborted and open transactions of a topic or a segment'
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -l follow -d 'Wait for new records, until Ctrl-C'
complete -c wirelens -n "__fish_wirelens_using_subcommand scan" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l part -d 'Read the keys or the values' -r -f -a "key\t''
value\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l report -d 'Report format' -r -f -a "text\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l hex -d 'One payload, in hex' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l base64 -d 'One payload, in base64' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l read -d 'Input format [default: raw; an Avro container is detected]' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
hexdump\t'One payload, as xxd or hexdump -C print it'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
json\t'JSON values one after another, such as JSON Lines'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'
kcat\t'The output of kcat -J'
lambda\t'AWS Lambda\'s Kafka events'
segment\t'A Kafka log segment'
pulsar\t'Pulsar message frames'"
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l unwrap -d 'Remove these encodings from each value, outermost first' -r -f -a "hex\t''
base64\t''
gzip\t''
zlib\t''
zstd\t''
lz4\t''
snappy\t''
spring\t'Spring Cloud Stream\'s embedded headers, which become the record\'s'"
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l partition -d 'Read only these partitions' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l offset -d 'Read only the record at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l from-offset -d 'Start each partition at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l to-offset -d 'End each partition at this offset, inclusive' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l since -d 'Start at this time: 2024-01-02T03:04:05Z, a UTC date, milliseconds, or an age such as 15m' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l until -d 'End before this time' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l last -d 'Start this many offsets before the end of each partition' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l from-group -d 'Start at this consumer group\'s committed offsets; the group is not changed' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l at-group -d 'Read only the record at each of this consumer group\'s committed offsets' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l count -d 'Stop after reading N records in total' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -s I -l include -d 'Also look in this folder for imports and named types' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l prefix -d 'The kind of schema-ID prefix' -r -f -a "auto\t''
none\t''
confluent\t''
confluent-guid\t''
glue\t''
single-object\t''
apicurio\t''
apicurio-long\t''
cloudera\t''
azure\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l topic -d 'The topic that a dump came from, for looking up its schemas in a registry' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -s s -l schema -d 'The schemas to try: a file or a folder, also as git:REV:PATH, or with -r, a SUBJECT' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -s r -l registry -d 'Try every live schema of this registry [default without -s: schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -s t -l type -d 'Try only the types of this name' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -s f -l format -d 'Try only this format' -r -f -a "avro\t''
protobuf\t''
thrift-binary\t''
thrift-compact\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l uncommitted -d 'Also read aborted and open transactions of a topic or a segment'
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -l follow -d 'Wait for new records, until Ctrl-C'
complete -c wirelens -n "__fish_wirelens_using_subcommand identify" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l keep -d 'Do not replace this: a path in the value such as items[].sku, key: or key:PATH, or header:NAME' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l key -d 'Only records with this key, as text, a number or JSON; repeat it to match any of several' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l header -d 'Only records that have this header, and this value if one is given' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l where -d 'Only records that match this jq expression, such as \'.value.customer.id == 1290\'. It sees the JSON of `decode --meta`' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l max -d 'Stop after N matching records' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l hex -d 'One payload, in hex' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l base64 -d 'One payload, in base64' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l read -d 'Input format [default: raw; an Avro container is detected]' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
hexdump\t'One payload, as xxd or hexdump -C print it'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
json\t'JSON values one after another, such as JSON Lines'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'
kcat\t'The output of kcat -J'
lambda\t'AWS Lambda\'s Kafka events'
segment\t'A Kafka log segment'
pulsar\t'Pulsar message frames'"
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l unwrap -d 'Remove these encodings from each value, outermost first' -r -f -a "hex\t''
base64\t''
gzip\t''
zlib\t''
zstd\t''
lz4\t''
snappy\t''
spring\t'Spring Cloud Stream\'s embedded headers, which become the record\'s'"
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l partition -d 'Read only these partitions' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l offset -d 'Read only the record at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l from-offset -d 'Start each partition at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l to-offset -d 'End each partition at this offset, inclusive' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l since -d 'Start at this time: 2024-01-02T03:04:05Z, a UTC date, milliseconds, or an age such as 15m' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l until -d 'End before this time' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l last -d 'Start this many offsets before the end of each partition' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l from-group -d 'Start at this consumer group\'s committed offsets; the group is not changed' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l at-group -d 'Read only the record at each of this consumer group\'s committed offsets' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l count -d 'Stop after reading N records in total' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -s s -l schema -d 'The writer\'s schema: .avsc, .avdl, .proto, a descriptor set, .thrift, JSON Schema, or a Connect or Pulsar schema. Also git:REV:PATH, or SUBJECT@VERSION with -r' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -s I -l include -d 'Also look in this folder for imports and named types' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -s t -l type -d 'The payload\'s message, record or struct, by its full or short name' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -s f -l format -d 'The payload\'s format [default: from the schema or the bytes]' -r -f -a "avro\t''
protobuf\t''
thrift-binary\t''
thrift-compact\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -s r -l registry -d 'The schema registry; repeat it if a topic uses several [default: from the profile, schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l prefix -d 'The kind of schema-ID prefix' -r -f -a "auto\t''
none\t''
confluent\t''
confluent-guid\t''
glue\t''
single-object\t''
apicurio\t''
apicurio-long\t''
cloudera\t''
azure\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l topic -d 'The topic that a dump came from, for looking up its schemas in a registry' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l key-schema -d 'The schema of keys that have none in a registry' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l key-type -d 'The keys\' root type, in --key-schema or else in --schema' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -s o -l output -d 'Write to a file (replaced atomically), kafka://HOST:PORT/TOPIC or @PROFILE/TOPIC' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l write -d 'Output format' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'"
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l codec -d 'How to compress a container\'s blocks [default: null]' -r -f -a "null\t''
deflate\t''
snappy\t''
bzip2\t''
xz\t''
zstandard\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l group -d 'From topic to topic: the consumer group on the target that stores the progress' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l allow-loss -d 'Accept losing these on the way to the topic of -o' -r -f -a "timestamps\t'The time of writing replaces a timestamp of 0, or all where the target has LogAppendTime'
retention\t'The target\'s retention deletes records that the source keeps'
order\t'With --repartition, a key that the source has in several partitions may change its order'
keys\t'In a compacted topic, keys that differ only in their schema ID become one'
duplicates\t'With --append, records that the target already has are written again'
dropped\t'What earlier runs of the copy have dropped stays out'
unconverted\t'What earlier runs of the copy have kept unconverted stays so'
continuity\t'The copy resumes although its place in the source is not certain, or the flags have changed'"
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l target-config -d 'A file of client properties for the topic of -o' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l target-property -d 'One client property for the topic of -o' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l keep-names -d 'Keep the names of headers, and of JSON members that no schema declares'
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l uncommitted -d 'Also read aborted and open transactions of a topic or a segment'
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -l follow -d 'Wait for new records, until Ctrl-C'
complete -c wirelens -n "__fish_wirelens_using_subcommand redact" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l against -d 'Compare NEW with itself at git:REV, or at the merge base git:A...B' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l mode -d 'The compatibility level: backward (NEW reads OLD), forward, full, none, or one of the first three with -transitive [default: the subject\'s level, or backward]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l rules -d 'What to check [default: data, and registry if OLD is a subject]' -r -f -a "data\t'Would a reader refuse a payload, or drop or alter a value of a field that it knows?'
registry\t'Would Confluent\'s registry refuse the schema?'
json\t'Would readers of ProtoJSON break?'"
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l allow -d 'Make these rules warnings' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l deny -d 'Make these rules breaking' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l waivers -d 'A file of findings that are accepted, each with its reason' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l write-waivers -d 'Add a waiver to this file for each failing finding; it accepts only that change' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l reason -d 'Why the changes of --write-waivers are acceptable' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l report -d 'Report format' -r -f -a "text\t''
json\t''
github\t'Annotations for GitHub Actions'
gitlab\t'A GitLab code quality report'
junit\t''
markdown\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l exclude -d 'Leave out matching files, by their path within the folder' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -s I -l include -d 'Also look in this folder for imports and named types' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -s t -l type -d 'Compare only this type and the types that it uses [default: every type]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -s r -l registry -d 'The registry that has the subjects; without OLD, each schema of the folder NEW is checked against its subject [default for a subject: schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l sample -d 'Count the records that each finding hits: a file, - or kafka://HOST:PORT/TOPIC' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l read -d 'Input format of the sample [default: raw; an Avro container is detected]' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
hexdump\t'One payload, as xxd or hexdump -C print it'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
json\t'JSON values one after another, such as JSON Lines'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'
kcat\t'The output of kcat -J'
lambda\t'AWS Lambda\'s Kafka events'
segment\t'A Kafka log segment'
pulsar\t'Pulsar message frames'"
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l count -d 'Stop after this many records of the sample' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l no-policy -d 'Ignore the wirelens.toml of this folder or its parents'
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l strict -d 'Fail on warnings too'
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l lenient -d 'Use the registry\'s lenient policy for JSON Schema'
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -l allow-new -d 'Pass if OLD does not exist, as for a schema\'s first version'
complete -c wirelens -n "__fish_wirelens_using_subcommand diff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and not __fish_seen_subcommand_from strip add rewrite help" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and not __fish_seen_subcommand_from strip add rewrite help" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and not __fish_seen_subcommand_from strip add rewrite help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and not __fish_seen_subcommand_from strip add rewrite help" -f -a "strip" -d 'Remove the prefix, or the ID\'s header. It needs the format: pass -f, -s or -r'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and not __fish_seen_subcommand_from strip add rewrite help" -f -a "add" -d 'Add a prefix to payloads that have none'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and not __fish_seen_subcommand_from strip add rewrite help" -f -a "rewrite" -d 'Map IDs, and convert between kinds of prefix and between prefix and header'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and not __fish_seen_subcommand_from strip add rewrite help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l part -d 'Change the keys, the values or both' -r -f -a "key\t''
value\t''
both\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l on-error -d 'What to do with a record that cannot be converted; with keep or drop the exit is 1' -r -f -a "stop\t'Stop, and leave the output file unchanged'
keep\t'Write the record as it is'
drop\t'Leave the record out'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l rejects -d 'Save dropped records in this new file, in the input\'s form' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l hex -d 'One payload, in hex' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l base64 -d 'One payload, in base64' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l read -d 'Input format [default: raw; an Avro container is detected]' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
hexdump\t'One payload, as xxd or hexdump -C print it'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
json\t'JSON values one after another, such as JSON Lines'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'
kcat\t'The output of kcat -J'
lambda\t'AWS Lambda\'s Kafka events'
segment\t'A Kafka log segment'
pulsar\t'Pulsar message frames'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l unwrap -d 'Remove these encodings from each value, outermost first' -r -f -a "hex\t''
base64\t''
gzip\t''
zlib\t''
zstd\t''
lz4\t''
snappy\t''
spring\t'Spring Cloud Stream\'s embedded headers, which become the record\'s'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l partition -d 'Read only these partitions' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l offset -d 'Read only the record at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l from-offset -d 'Start each partition at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l to-offset -d 'End each partition at this offset, inclusive' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l since -d 'Start at this time: 2024-01-02T03:04:05Z, a UTC date, milliseconds, or an age such as 15m' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l until -d 'End before this time' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l last -d 'Start this many offsets before the end of each partition' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l from-group -d 'Start at this consumer group\'s committed offsets; the group is not changed' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l at-group -d 'Read only the record at each of this consumer group\'s committed offsets' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l count -d 'Stop after reading N records in total' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -s s -l schema -d 'The writer\'s schema: .avsc, .avdl, .proto, a descriptor set, .thrift, JSON Schema, or a Connect or Pulsar schema. Also git:REV:PATH, or SUBJECT@VERSION with -r' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -s I -l include -d 'Also look in this folder for imports and named types' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -s t -l type -d 'The payload\'s message, record or struct, by its full or short name' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -s f -l format -d 'The payload\'s format [default: from the schema or the bytes]' -r -f -a "avro\t''
protobuf\t''
thrift-binary\t''
thrift-compact\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -s r -l registry -d 'The schema registry; repeat it if a topic uses several [default: from the profile, schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l prefix -d 'The kind of schema-ID prefix' -r -f -a "auto\t''
none\t''
confluent\t''
confluent-guid\t''
glue\t''
single-object\t''
apicurio\t''
apicurio-long\t''
cloudera\t''
azure\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l topic -d 'The topic that a dump came from, for looking up its schemas in a registry' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -s o -l output -d 'Write to a file (replaced atomically), kafka://HOST:PORT/TOPIC or @PROFILE/TOPIC' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l write -d 'Output format' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l codec -d 'How to compress a container\'s blocks [default: null]' -r -f -a "null\t''
deflate\t''
snappy\t''
bzip2\t''
xz\t''
zstandard\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l group -d 'From topic to topic: the consumer group on the target that stores the progress' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l allow-loss -d 'Accept losing these on the way to the topic of -o' -r -f -a "timestamps\t'The time of writing replaces a timestamp of 0, or all where the target has LogAppendTime'
retention\t'The target\'s retention deletes records that the source keeps'
order\t'With --repartition, a key that the source has in several partitions may change its order'
keys\t'In a compacted topic, keys that differ only in their schema ID become one'
duplicates\t'With --append, records that the target already has are written again'
dropped\t'What earlier runs of the copy have dropped stays out'
unconverted\t'What earlier runs of the copy have kept unconverted stays so'
continuity\t'The copy resumes although its place in the source is not certain, or the flags have changed'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l target-config -d 'A file of client properties for the topic of -o' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l target-property -d 'One client property for the topic of -o' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l key-schema -d 'The schema of keys that have none in a registry' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l key-type -d 'The keys\' root type, in --key-schema or else in --schema' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l append -d 'Consent to a topic of -o that holds other records'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l uncommitted -d 'Also read aborted and open transactions of a topic or a segment'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -l follow -d 'Wait for new records, until Ctrl-C'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from strip" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l id -d 'The schema ID to write: a number or a UUID. With -r, it also names the schema [default: that of -s SUBJECT@VERSION]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l place -d 'Where to write the ID' -r -f -a "prefix\t'Before the body'
header\t'In a record header'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l to -d 'The kind of prefix to write [default: confluent]' -r -f -a "confluent\t''
confluent-guid\t''
glue\t''
single-object\t''
apicurio\t''
apicurio-long\t''
cloudera\t''
azure\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l part -d 'Change the keys, the values or both' -r -f -a "key\t''
value\t''
both\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l on-error -d 'What to do with a record that cannot be converted; with keep or drop the exit is 1' -r -f -a "stop\t'Stop, and leave the output file unchanged'
keep\t'Write the record as it is'
drop\t'Leave the record out'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l rejects -d 'Save dropped records in this new file, in the input\'s form' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l hex -d 'One payload, in hex' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l base64 -d 'One payload, in base64' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l read -d 'Input format [default: raw; an Avro container is detected]' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
hexdump\t'One payload, as xxd or hexdump -C print it'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
json\t'JSON values one after another, such as JSON Lines'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'
kcat\t'The output of kcat -J'
lambda\t'AWS Lambda\'s Kafka events'
segment\t'A Kafka log segment'
pulsar\t'Pulsar message frames'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l unwrap -d 'Remove these encodings from each value, outermost first' -r -f -a "hex\t''
base64\t''
gzip\t''
zlib\t''
zstd\t''
lz4\t''
snappy\t''
spring\t'Spring Cloud Stream\'s embedded headers, which become the record\'s'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l partition -d 'Read only these partitions' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l offset -d 'Read only the record at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l from-offset -d 'Start each partition at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l to-offset -d 'End each partition at this offset, inclusive' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l since -d 'Start at this time: 2024-01-02T03:04:05Z, a UTC date, milliseconds, or an age such as 15m' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l until -d 'End before this time' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l last -d 'Start this many offsets before the end of each partition' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l from-group -d 'Start at this consumer group\'s committed offsets; the group is not changed' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l at-group -d 'Read only the record at each of this consumer group\'s committed offsets' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l count -d 'Stop after reading N records in total' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -s s -l schema -d 'The writer\'s schema: .avsc, .avdl, .proto, a descriptor set, .thrift, JSON Schema, or a Connect or Pulsar schema. Also git:REV:PATH, or SUBJECT@VERSION with -r' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -s I -l include -d 'Also look in this folder for imports and named types' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -s t -l type -d 'The payload\'s message, record or struct, by its full or short name' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -s f -l format -d 'The payload\'s format [default: from the schema or the bytes]' -r -f -a "avro\t''
protobuf\t''
thrift-binary\t''
thrift-compact\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -s r -l registry -d 'The schema registry; repeat it if a topic uses several [default: from the profile, schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l prefix -d 'The kind of schema-ID prefix' -r -f -a "auto\t''
none\t''
confluent\t''
confluent-guid\t''
glue\t''
single-object\t''
apicurio\t''
apicurio-long\t''
cloudera\t''
azure\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l topic -d 'The topic that a dump came from, for looking up its schemas in a registry' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -s o -l output -d 'Write to a file (replaced atomically), kafka://HOST:PORT/TOPIC or @PROFILE/TOPIC' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l write -d 'Output format' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l codec -d 'How to compress a container\'s blocks [default: null]' -r -f -a "null\t''
deflate\t''
snappy\t''
bzip2\t''
xz\t''
zstandard\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l group -d 'From topic to topic: the consumer group on the target that stores the progress' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l allow-loss -d 'Accept losing these on the way to the topic of -o' -r -f -a "timestamps\t'The time of writing replaces a timestamp of 0, or all where the target has LogAppendTime'
retention\t'The target\'s retention deletes records that the source keeps'
order\t'With --repartition, a key that the source has in several partitions may change its order'
keys\t'In a compacted topic, keys that differ only in their schema ID become one'
duplicates\t'With --append, records that the target already has are written again'
dropped\t'What earlier runs of the copy have dropped stays out'
unconverted\t'What earlier runs of the copy have kept unconverted stays so'
continuity\t'The copy resumes although its place in the source is not certain, or the flags have changed'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l target-config -d 'A file of client properties for the topic of -o' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l target-property -d 'One client property for the topic of -o' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l key-schema -d 'The schema of keys that have none in a registry' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l key-type -d 'The keys\' root type, in --key-schema or else in --schema' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l append -d 'Consent to a topic of -o that holds other records'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l uncommitted -d 'Also read aborted and open transactions of a topic or a segment'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -l follow -d 'Wait for new records, until Ctrl-C'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l id -d 'Map one ID; OLD=OLD keeps it [default with --to or --place: keep all]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l id-map -d 'The JSON file that `migrate` wrote, or a CSV of old and new IDs' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l to -d 'The kind of prefix to write [default: the map\'s, or the record\'s own]' -r -f -a "confluent\t''
confluent-guid\t''
glue\t''
single-object\t''
apicurio\t''
apicurio-long\t''
cloudera\t''
azure\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l place -d 'Where to write the ID [default: where it was]' -r -f -a "prefix\t'Before the body'
header\t'In a record header'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l part -d 'Change the keys, the values or both' -r -f -a "key\t''
value\t''
both\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l on-error -d 'What to do with a record that cannot be converted; with keep or drop the exit is 1' -r -f -a "stop\t'Stop, and leave the output file unchanged'
keep\t'Write the record as it is'
drop\t'Leave the record out'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l rejects -d 'Save dropped records in this new file, in the input\'s form' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l hex -d 'One payload, in hex' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l base64 -d 'One payload, in base64' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l read -d 'Input format [default: raw; an Avro container is detected]' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
hexdump\t'One payload, as xxd or hexdump -C print it'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
json\t'JSON values one after another, such as JSON Lines'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'
kcat\t'The output of kcat -J'
lambda\t'AWS Lambda\'s Kafka events'
segment\t'A Kafka log segment'
pulsar\t'Pulsar message frames'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l unwrap -d 'Remove these encodings from each value, outermost first' -r -f -a "hex\t''
base64\t''
gzip\t''
zlib\t''
zstd\t''
lz4\t''
snappy\t''
spring\t'Spring Cloud Stream\'s embedded headers, which become the record\'s'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l partition -d 'Read only these partitions' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l offset -d 'Read only the record at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l from-offset -d 'Start each partition at this offset' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l to-offset -d 'End each partition at this offset, inclusive' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l since -d 'Start at this time: 2024-01-02T03:04:05Z, a UTC date, milliseconds, or an age such as 15m' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l until -d 'End before this time' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l last -d 'Start this many offsets before the end of each partition' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l from-group -d 'Start at this consumer group\'s committed offsets; the group is not changed' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l at-group -d 'Read only the record at each of this consumer group\'s committed offsets' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l count -d 'Stop after reading N records in total' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -s s -l schema -d 'The writer\'s schema: .avsc, .avdl, .proto, a descriptor set, .thrift, JSON Schema, or a Connect or Pulsar schema. Also git:REV:PATH, or SUBJECT@VERSION with -r' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -s I -l include -d 'Also look in this folder for imports and named types' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -s t -l type -d 'The payload\'s message, record or struct, by its full or short name' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -s f -l format -d 'The payload\'s format [default: from the schema or the bytes]' -r -f -a "avro\t''
protobuf\t''
thrift-binary\t''
thrift-compact\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -s r -l registry -d 'The schema registry; repeat it if a topic uses several [default: from the profile, schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l prefix -d 'The kind of schema-ID prefix' -r -f -a "auto\t''
none\t''
confluent\t''
confluent-guid\t''
glue\t''
single-object\t''
apicurio\t''
apicurio-long\t''
cloudera\t''
azure\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l topic -d 'The topic that a dump came from, for looking up its schemas in a registry' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -s o -l output -d 'Write to a file (replaced atomically), kafka://HOST:PORT/TOPIC or @PROFILE/TOPIC' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l write -d 'Output format' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l codec -d 'How to compress a container\'s blocks [default: null]' -r -f -a "null\t''
deflate\t''
snappy\t''
bzip2\t''
xz\t''
zstandard\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l group -d 'From topic to topic: the consumer group on the target that stores the progress' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l allow-loss -d 'Accept losing these on the way to the topic of -o' -r -f -a "timestamps\t'The time of writing replaces a timestamp of 0, or all where the target has LogAppendTime'
retention\t'The target\'s retention deletes records that the source keeps'
order\t'With --repartition, a key that the source has in several partitions may change its order'
keys\t'In a compacted topic, keys that differ only in their schema ID become one'
duplicates\t'With --append, records that the target already has are written again'
dropped\t'What earlier runs of the copy have dropped stays out'
unconverted\t'What earlier runs of the copy have kept unconverted stays so'
continuity\t'The copy resumes although its place in the source is not certain, or the flags have changed'"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l target-config -d 'A file of client properties for the topic of -o' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l target-property -d 'One client property for the topic of -o' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l key-schema -d 'The schema of keys that have none in a registry' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l key-type -d 'The keys\' root type, in --key-schema or else in --schema' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l append -d 'Consent to a topic of -o that holds other records'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l uncommitted -d 'Also read aborted and open transactions of a topic or a segment'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -l follow -d 'Wait for new records, until Ctrl-C'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from rewrite" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from help" -f -a "strip" -d 'Remove the prefix, or the ID\'s header. It needs the format: pass -f, -s or -r'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from help" -f -a "add" -d 'Add a prefix to payloads that have none'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from help" -f -a "rewrite" -d 'Map IDs, and convert between kinds of prefix and between prefix and header'
complete -c wirelens -n "__fish_wirelens_using_subcommand prefix; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l ids -d 'Whether schemas keep their IDs and version numbers' -r -f -a "keep\t'Old records stay readable as they are'
remap\t'The target chooses, and old records need `wirelens prefix rewrite`'"
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l id-map -d 'Where the map from old IDs to new is written [default with --ids remap: wirelens-ids.json]' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l allow-loss -d 'Accept losing these, where the plan lists them' -r -f -a "schemas\t'Whole versions that the target cannot hold; records that have their IDs become unreadable'
deleted\t'Soft deletes: such versions become live on the target'
order\t'The order of a subject\'s versions, where the target has later ones already; those stay'
metadata\t'Confluent\'s metadata, or Pulsar\'s properties'
rules\t'Confluent\'s rule sets'
level\t'A compatibility level that the target cannot set'
settings\t'The rest of a subject\'s config'
guids\t'Confluent\'s GUIDs, where the target has others or none, and no ID map is written'
extras\t'What is never migrated, such as descriptions and labels'
unlisted\t'Subjects that cannot be listed or read in the source'
keys\t'Confluent\'s encryption keys; records that were encrypted with them become unreadable'
associations\t'Confluent\'s associations between subjects and topics'
global\t'The source\'s global compatibility level'
surplus\t'Versions of the target that the source no longer has; live ones are soft-deleted'
target-level\t'The target\'s own compatibility level, which is turned off for the run or lowered'"
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l journal -d 'Where modes are saved during a run [default: wirelens-journal-*.json, in this folder]' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l concurrency -d 'The maximum number of concurrent requests' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l report -d 'Report format' -r -f -a "text\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l subject -d 'Move only these subjects, and those that they refer to' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l exclude -d 'Leave these out, unless another refers to them' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l subject-format -d 'The pattern of subject names on the target, made of {subject}, {topic} (without -value) and {context}' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l rename -d 'Rename one subject on the target' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l source-context -d 'Move only this context; . is the default one [default: all]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l target-context -d 'Put every subject in this context [default: its own]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l sample -d 'Also decode these records through both registries: a file, - or kafka://HOST:PORT/TOPIC' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l read -d 'Input format of the sample [default: raw]' -r -f -a "raw\t'One payload per file'
hex\t'One payload per line; - is a tombstone, "" an empty payload'
base64\t'Like hex, in base64'
hexdump\t'One payload, as xxd or hexdump -C print it'
len32\t'A 4-byte length before each, as from kcat -f \'%R%s\''
delimited\t'A varint length before each'
grpc\t'gRPC frames'
concat\t'Avro or Thrift values back to back'
json\t'JSON values one after another, such as JSON Lines'
container\t'An Avro container file'
records\t'JSON Lines that keep position, key and headers'
kcat\t'The output of kcat -J'
lambda\t'AWS Lambda\'s Kafka events'
segment\t'A Kafka log segment'
pulsar\t'Pulsar message frames'"
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l count -d 'Read at most N records of a --sample topic' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l source-config -d 'A file of client properties for the source, in place of -F, -X and the environment' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l target-config -d 'A file of client properties for the target, in place of -F, -X and the environment' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l apply -d 'Carry out the plan, then verify'
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -l verify -d 'Only compare the two registries'
complete -c wirelens -n "__fish_wirelens_using_subcommand migrate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l groups -d 'Translate these consumer groups\' committed offsets to the target' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l report -d 'Report format' -r -f -a "text\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l key -d 'Only records with this key, as text, a number or JSON; repeat it to match any of several' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l header -d 'Only records that have this header, and this value if one is given' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l where -d 'Only records that match this jq expression, such as \'.value.customer.id == 1290\'. It sees the JSON of `decode --meta`' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l max -d 'Stop after N matching records' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l from-group -d 'Start at this consumer group\'s committed offsets; the group is not changed' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l at-group -d 'Read only the record at each of this consumer group\'s committed offsets' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -s s -l schema -d 'For --where: the schema of values that have none in a registry' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -s I -l include -d 'Also look in this folder for imports and named types' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -s t -l type -d 'The payload\'s message, record or struct, by its full or short name' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l key-schema -d 'The schema of keys that have none in a registry' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l key-type -d 'The keys\' root type, in --key-schema or else in --schema' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l id-map -d 'Rewrite schema IDs by the JSON file that `migrate` wrote, or a CSV of old and new IDs' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l part -d 'Rewrite the IDs of keys, values or both' -r -f -a "key\t''
value\t''
both\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l prefix -d 'Take every key and value that starts like this kind of prefix to have it' -r -f -a "confluent\t''
confluent-guid\t''
glue\t''
single-object\t''
apicurio\t''
apicurio-long\t''
cloudera\t''
azure\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -s r -l registry -d 'The source\'s registry, for recognising IDs and for --where and --key [default: its schema.registry.url]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l target-registry -d 'The target\'s registry. With -r too, rewritten records are verified by their decoded values' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l drop-header -d 'Leave out these headers. One that holds a schema ID goes only by its full name' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l on-error -d 'What to do with a record that cannot be judged or converted; with keep or drop the exit is 1' -r -f -a "stop\t'Stop, and leave the output file unchanged'
keep\t'Write the record as it is'
drop\t'Leave the record out'"
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l rejects -d 'Append dropped records to this file, in the records form' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l topic-config -d 'Override a config of the topics that are created' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l allow-loss -d 'Accept losing these' -r -f -a "timestamps\t'The time of writing replaces a timestamp of 0, or all where the target has LogAppendTime'
retention\t'The target\'s retention deletes records that the source keeps'
order\t'With --repartition, a key that the source has in several partitions may change its order'
keys\t'In a compacted topic, keys that differ only in their schema ID become one'
duplicates\t'With --append, records that the target already has are written again'
dropped\t'What earlier runs of the copy have dropped stays out'
unconverted\t'What earlier runs of the copy have kept unconverted stays so'
continuity\t'The copy resumes although its place in the source is not certain, or the flags have changed'"
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l group -d 'The consumer group on the target that stores the progress [default: named after the source]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l source-config -d 'A file of client properties for the source, in place of -F, -X and the environment' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l target-config -d 'A file of client properties for the target, in place of -F, -X and the environment' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l target-property -d 'One client property for the target' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l apply -d 'Carry out the plan, then verify what was copied. Run it again to resume or to catch up'
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l verify -d 'Only compare every record of the two sides'
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l status -d 'Only show the copy\'s lag'
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l follow -d 'With --apply, keep copying new records, until Ctrl-C'
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l unchecked -d 'Skip the plan\'s check of each record and the verification, to read the source only once'
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l keep-partitions -d 'Keep records in their partition, even if their keys are rewritten'
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l repartition -d 'Put each record where Java\'s producer would put its key'
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l create-topics -d 'Create the topics that the target lacks, with the source\'s partitions and configs'
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -l append -d 'Allow a target topic that already has other records'
complete -c wirelens -n "__fish_wirelens_using_subcommand copy" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and not __fish_seen_subcommand_from list show push help" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and not __fish_seen_subcommand_from list show push help" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and not __fish_seen_subcommand_from list show push help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and not __fish_seen_subcommand_from list show push help" -f -a "list" -d 'List the subjects, or the versions of one'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and not __fish_seen_subcommand_from list show push help" -f -a "show" -d 'Print one schema, with where it is registered and what it refers to'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and not __fish_seen_subcommand_from list show push help" -f -a "push" -d 'Register a folder\'s schemas, each after those that it refers to'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and not __fish_seen_subcommand_from list show push help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from list" -s r -l registry -d 'http(s)://…, apicurio+http(s)://…, glue://REGION/REGISTRY, pulsar+http(s)://HOST/TENANT/NAMESPACE, a folder, or @PROFILE [default: schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from list" -l report -d 'Report format' -r -f -a "text\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from list" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from list" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from list" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from list" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from list" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from list" -l deleted -d 'Include what is soft-deleted'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from show" -l id -d 'The schema with this ID or GUID' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from show" -s r -l registry -d 'http(s)://…, apicurio+http(s)://…, glue://REGION/REGISTRY, pulsar+http(s)://HOST/TENANT/NAMESPACE, a folder, or @PROFILE [default: schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from show" -l report -d 'Report format' -r -f -a "text\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from show" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from show" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from show" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from show" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from show" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from show" -l raw -d 'Print only the schema\'s text, to save as a file'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from push" -s I -l include -d 'Also look in this folder for imports and named types' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from push" -l exclude -d 'Leave out these files, by their path within the folder' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from push" -s r -l registry -d 'http(s)://…, apicurio+http(s)://…, glue://REGION/REGISTRY, pulsar+http(s)://HOST/TENANT/NAMESPACE, a folder, or @PROFILE [default: schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from push" -l report -d 'Report format' -r -f -a "text\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from push" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from push" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from push" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from push" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from push" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from push" -l apply -d 'Register what the plan lists; without this, nothing is written'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from push" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from help" -f -a "list" -d 'List the subjects, or the versions of one'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from help" -f -a "show" -d 'Print one schema, with where it is registered and what it refers to'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from help" -f -a "push" -d 'Register a folder\'s schemas, each after those that it refers to'
complete -c wirelens -n "__fish_wirelens_using_subcommand registry; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c wirelens -n "__fish_wirelens_using_subcommand topics" -l group -d 'Show this consumer group\'s committed offsets and lag; the group is only read' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand topics" -s r -l registry -d 'The registry that has the topics\' subjects [default: the profile\'s, schema.registry.url, or SCHEMA_REGISTRY_URL]' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand topics" -l report -d 'Report format' -r -f -a "text\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand topics" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand topics" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand topics" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand topics" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand topics" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand topics" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand skip" -l group -d 'The consumer group; this must be the next record that it reads' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand skip" -l report -d 'Report format' -r -f -a "text\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand skip" -s F -l config -d 'A file of client properties, such as kcat.conf or client.properties' -r -F
complete -c wirelens -n "__fish_wirelens_using_subcommand skip" -s X -l property -d 'One client property; it overrides -F, which overrides the environment' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand skip" -l token-command -d 'Log in to the brokers with the OAuth token that this shell command prints; it is run again before the token expires' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand skip" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand skip" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand skip" -l apply -d 'Commit the offset after the record'
complete -c wirelens -n "__fish_wirelens_using_subcommand skip" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand profiles" -l report -d 'Report format' -r -f -a "text\t''
json\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand profiles" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand profiles" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand profiles" -l names -d 'Print only each @NAME, as shell completion needs them'
complete -c wirelens -n "__fish_wirelens_using_subcommand profiles" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand completions" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand completions" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand completions" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand manual" -l color -d 'When to use colour; `auto` honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c wirelens -n "__fish_wirelens_using_subcommand manual" -l limit -d 'Change a limit on input, such as record-size=1G' -r
complete -c wirelens -n "__fish_wirelens_using_subcommand manual" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "annotate" -d 'Show what every byte of a payload means, and why a broken one is broken'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "decode" -d 'Turn payloads into JSON Lines'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "encode" -d 'Turn JSON into payloads, or the rows of `decode --meta` into records'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "scan" -d 'Count what a dump or a topic holds, and find its bad records'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "identify" -d 'Find the schema that wrote a payload whose ID is lost or unknown'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "redact" -d 'Replace every value, and keep the structure and the fault, so that a payload can be shared'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "diff" -d 'Check that a new schema is compatible with older ones, and prove each break'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "prefix" -d 'Strip, add or rewrite schema-ID prefixes, leaving the bodies as they are'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "migrate" -d 'Move subjects from one registry to another, and prove that nothing was lost'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "copy" -d 'Copy topics and their consumer groups exactly once, and prove that nothing was lost'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "registry" -d 'Browse a registry, or register a folder\'s schemas'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "topics" -d 'List a cluster\'s topics with their sizes and subjects, or a consumer group\'s lag'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "skip" -d 'Move a stopped consumer group past the one record that it is stuck on'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "profiles" -d 'List the profiles: the clusters and registries that @NAME stands for'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "manual" -d 'Write a manual page for each command'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and not __fish_seen_subcommand_from annotate decode encode scan identify redact diff prefix migrate copy registry topics skip profiles completions manual help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and __fish_seen_subcommand_from prefix" -f -a "strip" -d 'Remove the prefix, or the ID\'s header. It needs the format: pass -f, -s or -r'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and __fish_seen_subcommand_from prefix" -f -a "add" -d 'Add a prefix to payloads that have none'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and __fish_seen_subcommand_from prefix" -f -a "rewrite" -d 'Map IDs, and convert between kinds of prefix and between prefix and header'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and __fish_seen_subcommand_from registry" -f -a "list" -d 'List the subjects, or the versions of one'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and __fish_seen_subcommand_from registry" -f -a "show" -d 'Print one schema, with where it is registered and what it refers to'
complete -c wirelens -n "__fish_wirelens_using_subcommand help; and __fish_seen_subcommand_from registry" -f -a "push" -d 'Register a folder\'s schemas, each after those that it refers to'

# A word that starts with @ is a profile, also as the value of a flag.
set -l profiles -n 'string match -q -- "@*" (commandline -ct)' -a '(wirelens profiles --names 2>/dev/null)'
complete -c wirelens -f $profiles
complete -c wirelens -x -s r -s o -l registry -l target-registry -l output -l sample $profiles
