# Pipe verbs for fish, as in: ssh sw1 'show interface' | brief

function terse --wraps nterse --description 'Compact device output, losing nothing'
    command nterse $argv
end

set --local profile
for profile in brief updown errors
    function $profile --inherit-variable profile --wraps nterse --description "nterse --profile $profile"
        command nterse --profile $profile $argv
    end
end
