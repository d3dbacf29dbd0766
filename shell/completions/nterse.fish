# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_nterse_global_optspecs
    string join \n c/cmd= p/platform= profile= max-tokens= save= store= h/help V/version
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
complete -c nterse -n "__fish_nterse_needs_command" -l profile -d 'How much to keep' -r -f -a "full\t'Everything'
brief\t'The operational essentials, one line per record'
updown\t'The name and state of ports and neighbours'
errors\t'Only unhealthy records, and a count of the rest'"
complete -c nterse -n "__fish_nterse_needs_command" -l max-tokens -d 'Write at most N o200k tokens, keeping errors and unhealthy records first' -r
complete -c nterse -n "__fish_nterse_needs_command" -l save -d 'Keep the exact input as a snapshot, and end the output with its id; a label needs the =' -r
complete -c nterse -n "__fish_nterse_needs_command" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c nterse -n "__fish_nterse_needs_command" -s V -l version -d 'Print version'
complete -c nterse -n "__fish_nterse_needs_command" -a "run" -d 'Run a command and compact its output, keeping its stdin, stderr, signals and exit status'
complete -c nterse -n "__fish_nterse_needs_command" -a "page" -d 'Show the compact form in a pager, with columns aligned and unhealthy values coloured'
complete -c nterse -n "__fish_nterse_needs_command" -a "expand" -d 'Turn compact text back into plain lines'
complete -c nterse -n "__fish_nterse_needs_command" -a "mcp" -d 'Stand in front of an MCP server and compact its tool results'
complete -c nterse -n "__fish_nterse_needs_command" -a "store" -d 'Fetch, list and delete the originals that --save kept'
complete -c nterse -n "__fish_nterse_needs_command" -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c nterse -n "__fish_nterse_using_subcommand run" -s c -l cmd -d 'The command that produced the input, abbreviated or not' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -s p -l platform -d 'The device\'s platform, such as cisco_nxos, eos or junipernetworks.junos.junos' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -l profile -d 'How much to keep' -r -f -a "full\t'Everything'
brief\t'The operational essentials, one line per record'
updown\t'The name and state of ports and neighbours'
errors\t'Only unhealthy records, and a count of the rest'"
complete -c nterse -n "__fish_nterse_using_subcommand run" -l max-tokens -d 'Write at most N o200k tokens, keeping errors and unhealthy records first' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -l save -d 'Keep the exact input as a snapshot, and end the output with its id; a label needs the =' -r
complete -c nterse -n "__fish_nterse_using_subcommand run" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c nterse -n "__fish_nterse_using_subcommand page" -s c -l cmd -d 'The command that produced the input, abbreviated or not' -r
complete -c nterse -n "__fish_nterse_using_subcommand page" -s p -l platform -d 'The device\'s platform, such as cisco_nxos, eos or junipernetworks.junos.junos' -r
complete -c nterse -n "__fish_nterse_using_subcommand page" -l profile -d 'How much to keep' -r -f -a "full\t'Everything'
brief\t'The operational essentials, one line per record'
updown\t'The name and state of ports and neighbours'
errors\t'Only unhealthy records, and a count of the rest'"
complete -c nterse -n "__fish_nterse_using_subcommand page" -l max-tokens -d 'Write at most N o200k tokens, keeping errors and unhealthy records first' -r
complete -c nterse -n "__fish_nterse_using_subcommand page" -l color -d 'When to colour unhealthy values; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c nterse -n "__fish_nterse_using_subcommand page" -l lessopen -d 'Act as less\'s preprocessor: start no pager, and exit 1 with no output unless FILE is a device capture'
complete -c nterse -n "__fish_nterse_using_subcommand page" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c nterse -n "__fish_nterse_using_subcommand expand" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s c -l cmd -d 'The command that produced the input, abbreviated or not' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s p -l platform -d 'The device\'s platform, such as cisco_nxos, eos or junipernetworks.junos.junos' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l profile -d 'How much to keep' -r -f -a "full\t'Everything'
brief\t'The operational essentials, one line per record'
updown\t'The name and state of ports and neighbours'
errors\t'Only unhealthy records, and a count of the rest'"
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l max-tokens -d 'Write at most N o200k tokens, keeping errors and unhealthy records first' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s H -l header -d 'Send this HTTP header; repeat it for more' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l header-env -d 'Send a header whose value, after any prefix such as Bearer, is that of an environment variable' -r
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -l keep-structured -d 'Leave structuredContent and outputSchema as they are, even where they repeat the text'
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s q -l quiet -d 'Don\'t write a line to standard error for each compacted call'
complete -c nterse -n "__fish_nterse_using_subcommand mcp" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -s h -l help -d 'Print help'
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -f -a "get" -d 'Print an original byte for byte, or a part of it'
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -f -a "list" -d 'List snapshots, oldest first'
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -f -a "rm" -d 'Delete snapshots'
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -f -a "prune" -d 'Delete old snapshots'
complete -c nterse -n "__fish_nterse_using_subcommand store; and not __fish_seen_subcommand_from get list rm prune help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -s n -l lines -d 'Print only these lines, counted from 1: 7, 7-20, 7- or -20' -r
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -s m -l match -d 'Print only the whole records and rows in which REGEX matches, with their headers' -r
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -l store -d 'A folder or redis:// URL for snapshots [default: $NTERSE_STORE, or nterse/store in the XDG data folder]' -r -F
complete -c nterse -n "__fish_nterse_using_subcommand store; and __fish_seen_subcommand_from get" -s i -l ignore-case -d 'Let --match ignore letter case'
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
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand mcp store help" -f -a "run" -d 'Run a command and compact its output, keeping its stdin, stderr, signals and exit status'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand mcp store help" -f -a "page" -d 'Show the compact form in a pager, with columns aligned and unhealthy values coloured'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand mcp store help" -f -a "expand" -d 'Turn compact text back into plain lines'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand mcp store help" -f -a "mcp" -d 'Stand in front of an MCP server and compact its tool results'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand mcp store help" -f -a "store" -d 'Fetch, list and delete the originals that --save kept'
complete -c nterse -n "__fish_nterse_using_subcommand help; and not __fish_seen_subcommand_from run page expand mcp store help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c nterse -n "__fish_nterse_using_subcommand help; and __fish_seen_subcommand_from store" -f -a "get" -d 'Print an original byte for byte, or a part of it'
complete -c nterse -n "__fish_nterse_using_subcommand help; and __fish_seen_subcommand_from store" -f -a "list" -d 'List snapshots, oldest first'
complete -c nterse -n "__fish_nterse_using_subcommand help; and __fish_seen_subcommand_from store" -f -a "rm" -d 'Delete snapshots'
complete -c nterse -n "__fish_nterse_using_subcommand help; and __fish_seen_subcommand_from store" -f -a "prune" -d 'Delete old snapshots'
