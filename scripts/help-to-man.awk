# awk -v version=V -f help-to-man.awk HELP TEMPLATE
# Fills the template's @SYNOPSIS@, @COMMANDS@, @OPTIONS@ and @ENVIRONMENT@ from `hwgate help all`,
# so that the manual page cannot fall behind the program.

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/~/, "\\(ti", text)
    return "\\&" text
}

function add(part, line) {
    parts[part] = parts[part] line "\n"
}

# "term  meaning", with two spaces or more between them.
function add_entry(part, line,    gap) {
    gap = index(line "  ", "  ")
    add(part, ".TP\n\\fB" roff(substr(line, 1, gap - 1)) "\\fR")
    line = substr(line, gap)
    sub(/^ +/, "", line)
    if (line != "")
        add(part, roff(line))
}

NR != FNR {
    sub(/@VERSION@/, version)
    if ($0 in parts)
        printf "%s", parts[$0]
    else
        print
    next
}

/^$/ { section = ""; next }

/^Usage: / { section = "@COMMANDS@" }

section == "@COMMANDS@" && sub(/^(Usage:)? +hwgate /, "") {
    add_entry(section, $0)
    sub(/  .*/, "")
    add("@SYNOPSIS@", "\\fBhwgate\\fR " roff($0) "\n.br")
    next
}

/^Environment:$/ { section = "@ENVIRONMENT@"; next }

/^[^ ].*:$/ {
    section = "@OPTIONS@"
    add(section, ".SS " roff(substr($0, 1, length($0) - 1)))
    next
}

section != "" && /^  [^ ]/ { add_entry(section, substr($0, 3)); next }

section != "" && sub(/^ +/, "") { add(section, roff($0)); next }
