# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_nterse_global_optspecs
    string join \n c/cmd= p/platform= specs= profile= m/match= i/ignore-case w/where= fields= count-by= redact no-redact max-tokens= textfsm= save= store= since= f/format= follow stats explain h/help V/version
end

function __fish_nterse_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_nterse_global_optspecs) -- $cmd 2>/dev/null
    or return 0
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_nterse_using_subcommand
    set -l cmd (__fish_nterse_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c nterse -n "__fish_nterse_needs_command" -s c -l cmd -d 'The command that produced the input, abbreviated or not' -r
complete -c nterse -n "__fish_nterse_needs_command" -s p -l platform -d 'The device\'s platform, such as cisco_nxos, eos or junipernetworks.junos.junos' -r
complete -c nterse -n "__fish_nterse_needs_command" -l specs -d 'A folder of your own specs, tried before those in $NTERSE_SPECS and ~/.config/nterse/specs' -r -F
complete -c nterse -n "__fish_nterse_needs_command" -l profile -d 'How much to keep' -r -f -a "full\t'Everything'
brief\t'The operational essentials'
updown\t'The name and state of ports and neighbours'
errors\t'Only unhealthy records, and a count of the rest'"
complete -c nterse -n "__fish_nterse_needs_command" -s m -l match -d 'Keep the records and rows in which REGEX matches, with their headers; in configuration, the matching lines with their parents and children' -r
complete -c nterse -n "__fish_nterse_needs_command" -s w -l where -d 'Keep the records for which TEST holds; repeat it for more, and all must hold. TEST is FIELD OP VALUE. OP is = != < <= > >= (numbers, units and durations compare as such), ~ !~ (regex; use a|b for either), or contains (an address in a prefix, an item in a list or range). Such as \'CRC>0\', \'state!=up\', \'uptime<1h\', \'prefix contains 192.0.2.7\'. The last line of every answer gives the number of records that match' -r
complete -c nterse -n "__fish_nterse_needs_command" -l fields -d 'Show only each record\'s name and these fields. A field is a column, a label or a JSON key, or a unique part of one, in any letter case. Every record has name, and many have state. An unknown field, such as ?, lists the real ones' -r
complete -c nterse -n "__fish_nterse_needs_command" -l count-by -d 'Count the records by the values of these fields, largest count first' -r
complete -c nterse -n "__fish_nterse_needs_command" -l max-tokens -d 'Write at most N o200k tokens, keeping errors and unhealthy records first' -r
complete -c nterse -n "__fish_nterse_needs_command" -l textfsm -d 'Parse with a TextFSM template, or with an ntc-templates folder by --cmd and --platform; drops the rest' -r -F
complete -c nterse -n "__fish_nterse_needs_command" -l save -d 'Keep the exact input as a snapshot, and end the output with its id; a label needs the =' -r
complete -c nterse -n "__fish_nterse_needs_command" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_needs_command" -l since -d 'Print only what differs from LABEL\'s last snapshot, and save the input as its next' -r
complete -c nterse -n "__fish_nterse_needs_command" -s f -l format -d 'The form of the output; all but terse are for programs, and may be larger' -r -f -a "terse\t'The compact notation'
csv\t'Rows under one header'
json\t'JSON on one line'
toon\t'Token-Oriented Object Notation'
gcf\t'Graph Compact Format, in its generic profile'"
complete -c nterse -n "__fish_nterse_needs_command" -s i -l ignore-case -d 'Let --match ignore letter case'
complete -c nterse -n "__fish_nterse_needs_command" -l redact -d 'Replace passwords, keys and SNMP communities with placeholders such as <secret 1>'
complete -c nterse -n "__fish_nterse_needs_command" -l no-redact -d 'Keep secrets, even where they are replaced by default'
complete -c nterse -n "__fish_nterse_needs_command" -l follow -d 'Write held lines whenever the input stalls, as on a terminal'
complete -c nterse -n "__fish_nterse_needs_command" -l stats -d 'Print bytes and tokens, before and after, to standard error'
complete -c nterse -n "__fish_nterse_needs_command" -l explain -d 'Print the family found, what was dropped and what passed through, to standard error'
complete -c nterse -n "__fish_nterse_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c nterse -n "__fish_nterse_needs_command" -s V -l version -d 'Print version'
complete -c nterse -n "__fish_nterse_needs_command" -a "run" -d 'Run a command and compact its output, keeping its stdin, stderr, signals and exit status'
complete -c nterse -n "__fish_nterse_needs_command" -a "page" -d 'Show the compact form in a pager, with columns aligned and unhealthy values coloured'
complete -c nterse -n "__fish_nterse_needs_command" -a "expand" -d 'Turn compact text back into plain lines'
complete -c nterse -n "__fish_nterse_needs_command" -a "redact" -d 'Replace secrets with placeholders, and change nothing else'
complete -c nterse -n "__fish_nterse_needs_command" -a "audit" -d 'Measure exact token savings on captures, and check that each comes back whole'
complete -c nterse -n "__fish_nterse_needs_command" -a "mcp" -d 'Stand in front of an MCP server and compact its tool results'
complete -c nterse -n "__fish_nterse_needs_command" -a "diff" -d 'Show what changed between two captures, record by record'
complete -c nterse -n "__fish_nterse_needs_command" -a "store" -d 'Fetch, list and delete the originals that --save kept'
complete -c nterse -n "__fish_nterse_needs_command" -a "specs" -d 'List the command families, or check your own specs'
complete -c nterse -n "__fish_nterse_needs_command" -a "init" -d 'Print the shell code that adds tab completion and the verbs terse, brief, updown and errors'
complete -c nterse -n "__fish_nterse_needs_command" -a "generate" -d 'Write the man pages, the Ansible collection or a coding agent\'s skill into a folder'
complete -c nterse -n "__fish_nterse_needs_command" -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c nterse -n "__fish_nterse_using_subcommand run" -s c -l cmd -d 'The command that produced the input, abbreviated or not' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -s p -l platform -d 'The device\'s platform, such as cisco_nxos, eos or junipernetworks.junos.junos' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -l specs -d 'A folder of your own specs, tried before those in $NTERSE_SPECS and ~/.config/nterse/specs' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand run" -l profile -d 'How much to keep' -r -f -a "full\t'Everything'
brief\t'The operational essentials'
updown\t'The name and state of ports and neighbours'
errors\t'Only unhealthy records, and a count of the rest'"
complete -c nterse -n "__fish_nterse_using_subcommand run" -s m -l match -d 'Keep the records and rows in which REGEX matches, with their headers; in configuration, the matching lines with their parents and children' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -s w -l where -d 'Keep the records for which TEST holds; repeat it for more, and all must hold. TEST is FIELD OP VALUE. OP is = != < <= > >= (numbers, units and durations compare as such), ~ !~ (regex; use a|b for either), or contains (an address in a prefix, an item in a list or range). Such as \'CRC>0\', \'state!=up\', \'uptime<1h\', \'prefix contains 192.0.2.7\'. The last line of every answer gives the number of records that match' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -l fields -d 'Show only each record\'s name and these fields. A field is a column, a label or a JSON key, or a unique part of one, in any letter case. Every record has name, and many have state. An unknown field, such as ?, lists the real ones' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -l count-by -d 'Count the records by the values of these fields, largest count first' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -l max-tokens -d 'Write at most N o200k tokens, keeping errors and unhealthy records first' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -l textfsm -d 'Parse with a TextFSM template, or with an ntc-templates folder by --cmd and --platform; drops the rest' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand run" -l save -d 'Keep the exact input as a snapshot, and end the output with its id; a label needs the =' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand run" -l since -d 'Print only what differs from LABEL\'s last snapshot, and save the input as its next' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -s f -l format -d 'The form of the output; all but terse are for programs, and may be larger' -r -f -a "terse\t'The compact notation'
csv\t'Rows under one header'
json\t'JSON on one line'
toon\t'Token-Oriented Object Notation'
gcf\t'Graph Compact Format, in its generic profile'"
complete -c nterse -n "__fish_nterse_using_subcommand run" -s i -l ignore-case -d 'Let --match ignore letter case'
complete -c nterse -n "__fish_nterse_using_subcommand run" -l redact -d 'Replace passwords, keys and SNMP communities with placeholders such as <secret 1>'
complete -c nterse -n "__fish_nterse_using_subcommand run" -l no-redact -d 'Keep secrets, even where they are replaced by default'
complete -c nterse -n "__fish_nterse_using_subcommand run" -l follow -d 'Write held lines whenever the input stalls, as on a terminal'
complete -c nterse -n "__fish_nterse_using_subcommand run" -l stats -d 'Print bytes and tokens, before and after, to standard error'
complete -c nterse -n "__fish_nterse_using_subcommand run" -l explain -d 'Print the family found, what was dropped and what passed through, to standard error'
complete -c nterse -n "__fish_nterse_using_subcommand run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c nterse -n "__fish_nterse_using_subcommand page" -s c -l cmd -d 'The command that produced the input, abbreviated or not' -r
complete -c nterse -n "__fish_nterse_using_subcommand page" -s p -l platform -d 'The device\'s platform, such as cisco_nxos, eos or junipernetworks.junos.junos' -r
complete -c nterse -n "__fish_nterse_using_subcommand page" -l specs -d 'A folder of your own specs, tried before those in $NTERSE_SPECS and ~/.config/nterse/specs' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand page" -l profile -d 'How much to keep' -r -f -a "full\t'Everything'
brief\t'The operational essentials'
updown\t'The name and state of ports and neighbours'
errors\t'Only unhealthy records, and a count of the rest'"
complete -c nterse -n "__fish_nterse_using_subcommand page" -s m -l match -d 'Keep the records and rows in which REGEX matches, with their headers; in configuration, the matching lines with their parents and children' -r
complete -c nterse -n "__fish_nterse_using_subcommand page" -s w -l where -d 'Keep the records for which TEST holds; repeat it for more, and all must hold. TEST is FIELD OP VALUE. OP is = != < <= > >= (numbers, units and durations compare as such), ~ !~ (regex; use a|b for either), or contains (an address in a prefix, an item in a list or range). Such as \'CRC>0\', \'state!=up\', \'uptime<1h\', \'prefix contains 192.0.2.7\'. The last line of every answer gives the number of records that match' -r
complete -c nterse -n "__fish_nterse_using_subcommand page" -l fields -d 'Show only each record\'s name and these fields. A field is a column, a label or a JSON key, or a unique part of one, in any letter case. Every record has name, and many have state. An unknown field, such as ?, lists the real ones' -r
complete -c nterse -n "__fish_nterse_using_subcommand page" -l count-by -d 'Count the records by the values of these fields, largest count first' -r
complete -c nterse -n "__fish_nterse_using_subcommand page" -l max-tokens -d 'Write at most N o200k tokens, keeping errors and unhealthy records first' -r
complete -c nterse -n "__fish_nterse_using_subcommand page" -l textfsm -d 'Parse with a TextFSM template, or with an ntc-templates folder by --cmd and --platform; drops the rest' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand page" -l color -d 'When to colour unhealthy values; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c nterse -n "__fish_nterse_using_subcommand page" -s i -l ignore-case -d 'Let --match ignore letter case'
complete -c nterse -n "__fish_nterse_using_subcommand page" -l redact -d 'Replace passwords, keys and SNMP communities with placeholders such as <secret 1>'
complete -c nterse -n "__fish_nterse_using_subcommand page" -l no-redact -d 'Keep secrets, even where they are replaced by default'
complete -c nterse -n "__fish_nterse_using_subcommand page" -l lessopen -d 'Act as less\'s preprocessor: start no pager, and exit 1 with no output unless FILE is a device capture'
complete -c nterse -n "__fish_nterse_using_subcommand page" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c nterse -n "__fish_nterse_using_subcommand expand" -l from -d 'The release that wrote the text, if its notation was not today\'s' -r -f -a "0.1\t''"
complete -c nterse -n "__fish_nterse_using_subcommand expand" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand redact" -l specs -d 'A folder of your own specs, tried before those in $NTERSE_SPECS and ~/.config/nterse/specs' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand redact" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand audit" -s c -l cmd -d 'The command that produced the input, abbreviated or not' -r
complete -c nterse -n "__fish_nterse_using_subcommand audit" -s p -l platform -d 'The device\'s platform, such as cisco_nxos, eos or junipernetworks.junos.junos' -r
complete -c nterse -n "__fish_nterse_using_subcommand audit" -l specs -d 'A folder of your own specs, tried before those in $NTERSE_SPECS and ~/.config/nterse/specs' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand audit" -l profile -d 'How much to keep' -r -f -a "full\t'Everything'
brief\t'The operational essentials'
updown\t'The name and state of ports and neighbours'
errors\t'Only unhealthy records, and a count of the rest'"
complete -c nterse -n "__fish_nterse_using_subcommand audit" -s m -l match -d 'Keep the records and rows in which REGEX matches, with their headers; in configuration, the matching lines with their parents and children' -r
complete -c nterse -n "__fish_nterse_using_subcommand audit" -s w -l where -d 'Keep the records for which TEST holds; repeat it for more, and all must hold. TEST is FIELD OP VALUE. OP is = != < <= > >= (numbers, units and durations compare as such), ~ !~ (regex; use a|b for either), or contains (an address in a prefix, an item in a list or range). Such as \'CRC>0\', \'state!=up\', \'uptime<1h\', \'prefix contains 192.0.2.7\'. The last line of every answer gives the number of records that match' -r
complete -c nterse -n "__fish_nterse_using_subcommand audit" -l fields -d 'Show only each record\'s name and these fields. A field is a column, a label or a JSON key, or a unique part of one, in any letter case. Every record has name, and many have state. An unknown field, such as ?, lists the real ones' -r
complete -c nterse -n "__fish_nterse_using_subcommand audit" -l count-by -d 'Count the records by the values of these fields, largest count first' -r
complete -c nterse -n "__fish_nterse_using_subcommand audit" -l max-tokens -d 'Write at most N o200k tokens, keeping errors and unhealthy records first' -r
complete -c nterse -n "__fish_nterse_using_subcommand audit" -l textfsm -d 'Parse with a TextFSM template, or with an ntc-templates folder by --cmd and --platform; drops the rest' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand audit" -l show -d 'List the N costliest families [default: 20, or all with --json]' -r
complete -c nterse -n "__fish_nterse_using_subcommand audit" -s i -l ignore-case -d 'Let --match ignore letter case'
complete -c nterse -n "__fish_nterse_using_subcommand audit" -l redact -d 'Replace passwords, keys and SNMP communities with placeholders such as <secret 1>'
complete -c nterse -n "__fish_nterse_using_subcommand audit" -l no-redact -d 'Keep secrets, even where they are replaced by default'
complete -c nterse -n "__fish_nterse_using_subcommand audit" -l json -d 'Write the report as JSON'
complete -c nterse -n "__fish_nterse_using_subcommand audit" -l no-hint -d 'Don\'t pass on each capture\'s command and platform as hints'
complete -c nterse -n "__fish_nterse_using_subcommand audit" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s c -l cmd -d 'The command that produced the input, abbreviated or not' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s p -l platform -d 'The device\'s platform, such as cisco_nxos, eos or junipernetworks.junos.junos' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l specs -d 'A folder of your own specs, tried before those in $NTERSE_SPECS and ~/.config/nterse/specs' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l profile -d 'How much to keep' -r -f -a "full\t'Everything'
brief\t'The operational essentials'
updown\t'The name and state of ports and neighbours'
errors\t'Only unhealthy records, and a count of the rest'"
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s m -l match -d 'Keep the records and rows in which REGEX matches, with their headers; in configuration, the matching lines with their parents and children' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s w -l where -d 'Keep the records for which TEST holds; repeat it for more, and all must hold. TEST is FIELD OP VALUE. OP is = != < <= > >= (numbers, units and durations compare as such), ~ !~ (regex; use a|b for either), or contains (an address in a prefix, an item in a list or range). Such as \'CRC>0\', \'state!=up\', \'uptime<1h\', \'prefix contains 192.0.2.7\'. The last line of every answer gives the number of records that match' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l fields -d 'Show only each record\'s name and these fields. A field is a column, a label or a JSON key, or a unique part of one, in any letter case. Every record has name, and many have state. An unknown field, such as ?, lists the real ones' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l count-by -d 'Count the records by the values of these fields, largest count first' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l max-tokens -d 'Write at most N o200k tokens, keeping errors and unhealthy records first' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l textfsm -d 'Parse with a TextFSM template, or with an ntc-templates folder by --cmd and --platform; drops the rest' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l include-tool -d 'Compact all that this tool returns, device output or not; NAME may end in *' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l exclude-tool -d 'Never compact or cut what this tool returns, though secrets still go; NAME may end in *' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s H -l header -d 'Send this HTTP header; repeat it for more' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l header-env -d 'Send a header whose value, after any prefix such as Bearer, is that of an environment variable' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l save -d 'Keep the original of each compacted result, and add a tool that fetches it; a label needs the =' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s i -l ignore-case -d 'Let --match ignore letter case'
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l redact -d 'Replace passwords, keys and SNMP communities with placeholders such as <secret 1>'
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l no-redact -d 'Keep secrets, even where they are replaced by default'
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l keep-structured -d 'Leave structuredContent and outputSchema as they are, even where they repeat the text'
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s q -l quiet -d 'Don\'t write a line to standard error for each compacted call'
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c nterse -n "__fish_nterse_using_subcommand diff" -s c -l cmd -d 'The command that produced the input, abbreviated or not' -r
complete -c nterse -n "__fish_nterse_using_subcommand diff" -s p -l platform -d 'The device\'s platform, such as cisco_nxos, eos or junipernetworks.junos.junos' -r
complete -c nterse -n "__fish_nterse_using_subcommand diff" -l specs -d 'A folder of your own specs, tried before those in $NTERSE_SPECS and ~/.config/nterse/specs' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand diff" -s m -l match -d 'Keep the records and rows in which REGEX matches, with their headers; in configuration, the matching lines with their parents and children' -r
complete -c nterse -n "__fish_nterse_using_subcommand diff" -s w -l where -d 'Keep the records for which TEST holds; repeat it for more, and all must hold. TEST is FIELD OP VALUE. OP is = != < <= > >= (numbers, units and durations compare as such), ~ !~ (regex; use a|b for either), or contains (an address in a prefix, an item in a list or range). Such as \'CRC>0\', \'state!=up\', \'uptime<1h\', \'prefix contains 192.0.2.7\'. The last line of every answer gives the number of records that match' -r
complete -c nterse -n "__fish_nterse_using_subcommand diff" -l fields -d 'Show only each record\'s name and these fields. A field is a column, a label or a JSON key, or a unique part of one, in any letter case. Every record has name, and many have state. An unknown field, such as ?, lists the real ones' -r
complete -c nterse -n "__fish_nterse_using_subcommand diff" -l count-by -d 'Count the records by the values of these fields, largest count first' -r
complete -c nterse -n "__fish_nterse_using_subcommand diff" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand diff" -l profile -d 'Which changes to show; errors shows only what got worse' -r -f -a "full\t'Everything'
brief\t'The operational essentials'
updown\t'The name and state of ports and neighbours'
errors\t'Only unhealthy records, and a count of the rest'"
complete -c nterse -n "__fish_nterse_using_subcommand diff" -l max-tokens -d 'Write at most N o200k tokens, keeping first what got worse' -r
complete -c nterse -n "__fish_nterse_using_subcommand diff" -l textfsm -d 'Parse with a TextFSM template, or with an ntc-templates folder by --cmd and --platform; drops the rest' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand diff" -s i -l ignore-case -d 'Let --match ignore letter case'
complete -c nterse -n "__fish_nterse_using_subcommand diff" -l redact -d 'Replace passwords, keys and SNMP communities with placeholders such as <secret 1>'
complete -c nterse -n "__fish_nterse_using_subcommand diff" -l no-redact -d 'Keep secrets, even where they are replaced by default'
complete -c nterse -n "__fish_nterse_using_subcommand diff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -f -a "get" -d 'Print an original byte for byte, or a part of it'
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -f -a "list" -d 'List snapshots, oldest first'
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -f -a "rm" -d 'Delete snapshots'
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -f -a "prune" -d 'Delete old snapshots'
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -s n -l lines -d 'Print only these lines, counted from 1: 7, 7-20, 7- or -20' -r
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -s m -l match -d 'Keep the records and rows in which REGEX matches, with their headers; in configuration, the matching lines with their parents and children' -r
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -s w -l where -d 'Keep the records for which TEST holds; repeat it for more, and all must hold. TEST is FIELD OP VALUE. OP is = != < <= > >= (numbers, units and durations compare as such), ~ !~ (regex; use a|b for either), or contains (an address in a prefix, an item in a list or range). Such as \'CRC>0\', \'state!=up\', \'uptime<1h\', \'prefix contains 192.0.2.7\'. The last line of every answer gives the number of records that match' -r
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -l fields -d 'Show only each record\'s name and these fields. A field is a column, a label or a JSON key, or a unique part of one, in any letter case. Every record has name, and many have state. An unknown field, such as ?, lists the real ones' -r
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -l count-by -d 'Count the records by the values of these fields, largest count first' -r
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -l specs -d 'A folder of your own specs, tried before those in $NTERSE_SPECS and ~/.config/nterse/specs' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -s i -l ignore-case -d 'Let --match ignore letter case'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -l redact -d 'Replace passwords, keys and SNMP communities with placeholders such as <secret 1>'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -l no-redact -d 'Keep secrets, even where they are replaced by default'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from list" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object a line'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from rm" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from rm" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from prune" -l older-than -d 'The least age to delete, such as 90m, 12h or 30d' -r
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from prune" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from prune" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from help" -f -a "get" -d 'Print an original byte for byte, or a part of it'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from help" -f -a "list" -d 'List snapshots, oldest first'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from help" -f -a "rm" -d 'Delete snapshots'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from help" -f -a "prune" -d 'Delete old snapshots'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c nterse -n "__fish_nterse_using_subcommand specs; and not __fish_seen_subcommand_from list check help" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand specs; and not __fish_seen_subcommand_from list check help" -f -a "list" -d 'Show each family\'s platforms, commands, profiles and what they drop'
complete -c nterse -n "__fish_nterse_using_subcommand specs; and not __fish_seen_subcommand_from list check help" -f -a "check" -d 'Name the file, line and cause of each mistake in your specs; exit 1 if there is one'
complete -c nterse -n "__fish_nterse_using_subcommand specs; and not __fish_seen_subcommand_from list check help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c nterse -n "__fish_nterse_using_subcommand specs; and __fish_seen_subcommand_from list" -l specs -d 'A folder of your own specs, tried before those in $NTERSE_SPECS and ~/.config/nterse/specs' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand specs; and __fish_seen_subcommand_from list" -l json -d 'One JSON object a line'
complete -c nterse -n "__fish_nterse_using_subcommand specs; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand specs; and __fish_seen_subcommand_from check" -l specs -d 'A folder of your own specs, tried before those in $NTERSE_SPECS and ~/.config/nterse/specs' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand specs; and __fish_seen_subcommand_from check" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand specs; and __fish_seen_subcommand_from help" -f -a "list" -d 'Show each family\'s platforms, commands, profiles and what they drop'
complete -c nterse -n "__fish_nterse_using_subcommand specs; and __fish_seen_subcommand_from help" -f -a "check" -d 'Name the file, line and cause of each mistake in your specs; exit 1 if there is one'
complete -c nterse -n "__fish_nterse_using_subcommand specs; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c nterse -n "__fish_nterse_using_subcommand init" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand generate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand redact audit mcp diff store specs init generate help" -f -a "run" -d 'Run a command and compact its output, keeping its stdin, stderr, signals and exit status'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand redact audit mcp diff store specs init generate help" -f -a "page" -d 'Show the compact form in a pager, with columns aligned and unhealthy values coloured'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand redact audit mcp diff store specs init generate help" -f -a "expand" -d 'Turn compact text back into plain lines'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand redact audit mcp diff store specs init generate help" -f -a "redact" -d 'Replace secrets with placeholders, and change nothing else'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand redact audit mcp diff store specs init generate help" -f -a "audit" -d 'Measure exact token savings on captures, and check that each comes back whole'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand redact audit mcp diff store specs init generate help" -f -a "mcp" -d 'Stand in front of an MCP server and compact its tool results'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand redact audit mcp diff store specs init generate help" -f -a "diff" -d 'Show what changed between two captures, record by record'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand redact audit mcp diff store specs init generate help" -f -a "store" -d 'Fetch, list and delete the originals that --save kept'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand redact audit mcp diff store specs init generate help" -f -a "specs" -d 'List the command families, or check your own specs'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand redact audit mcp diff store specs init generate help" -f -a "init" -d 'Print the shell code that adds tab completion and the verbs terse, brief, updown and errors'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand redact audit mcp diff store specs init generate help" -f -a "generate" -d 'Write the man pages, the Ansible collection or a coding agent\'s skill into a folder'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand redact audit mcp diff store specs init generate help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
