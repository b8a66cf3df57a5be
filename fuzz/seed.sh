#!/usr/bin/env bash
# Fills corpus/READER from the project's own cases, tables and docs. Needs jq.
set -euo pipefail
cd "$(dirname "$0")"
mkdir -p corpus/{card,gate,shell,powershell,patch,claim,drafts,transcript,logs}

# Makes a file of each input that a NUL ends.
seed() {
    local count=0 input
    while IFS= read -r -d '' input; do
        count=$((count + 1))
        printf '%s' "$input" >"corpus/$1/seed-$count"
    done
}

cp ../starter/*.md ../docs/example/.claude/rules/*.md ../docs/example/.claude/habits/*.md corpus/card
grep -rhoE '\b(deny|ask|warn|watch) [a-z-]+[^"|]*' ../docs/{gates,cookbook}.md ../src/gate/tests |
    sort -u | tr '\n' '\0' | seed gate
{
    jq -j '.. | .command? | strings | . + "\u0000"' ../tests/cases/{commands,claims}.jsonl | sort -zu
    cat ../src/shell/tests/tables/*.txt ../src/gate/builtin/destructive/tables/*.txt | tr '\n' '\0'
} | seed shell
sed 's/ *¦.*//' ../src/shell/tests/powershell/*.txt | tr '\n' '\0' | seed powershell
{
    jq -j '.. | (.stop?, .say?) | strings | . + "\u0000"' ../tests/cases/claims.jsonl
    cat ../src/evidence/claim/*.txt | tr '\n' '\0'
} | seed claim
jq -j 'def row($role; $content): {type: $role, cwd: "/home/me/project", message: {role: $role, content: $content}};
    [.history // [] | to_entries[] | (.key | tostring) as $id | .value |
        if .user then row("user"; .user)
        elif .tool then
            row("assistant"; [{type: "tool_use", id: $id, name: .tool, input}]),
            row("user"; [{type: "tool_result", tool_use_id: $id, content: .result, is_error: (.error // false)}])
        else row("assistant"; [{type: "text", text: .say}]) end
    | tojson + "\n"] | join("") + "\u0000"' ../tests/cases/claims.jsonl |
    sed 's|{root}|/home/me/project|g' | seed transcript
jq -j '.. | objects | select(.old_string and .new_string) |
    def marked($mark): split("\n") | map($mark + . + "\n") | join("");
    "\(.old_string)\n*** Begin Patch\n*** Add File: a.py\n+x\n*** Update File: tests/test_b.py\n*** Move to: tests/test_c.py\n@@\n" +
    (.old_string | marked("-")) + (.new_string | marked("+")) + "*** Delete File: d.py\n*** End Patch\u0000"' \
    ../tests/cases/builtins.jsonl | seed patch
grep -hoE '\b(deny|ask|warn) [a-z-]+[^"|]*' ../docs/cookbook.md |
    jq -Rj '{drafts: [{name: "A rule", when: "I work.", do: "Take care.", why: "It matters.", gates: [.],
        blocks: ["npm i", "--edit a.py --append \"x = 1\""], allows: ["--stop Done. --ran pytest"]}]} | tojson + "\u0000"' |
    seed drafts
jq -j '"/home/me/project" as $cwd | "2026-01-01T00:00:00Z" as $timestamp |
    def item($item): {$timestamp, type: "event_msg", payload: {type: "item_completed", $item}};
    def codex: {type: "session_meta", payload: {id: "s", $cwd}}, (.[] |
        if .user then item({type: "UserMessage", content: [{type: "text", text: .user}]})
        elif .say then {type: "event_msg", payload: {type: "task_complete", last_agent_message: .say}}
        else item({type: "CommandExecution", id: "c", command: ["bash", "-lc", .input.command], exit_code: 0, aggregated_output: .result}),
            {type: "response_item", payload: {type: "function_call", name: "exec_command", call_id: "d", arguments: ({cmd: .input.command} | tojson)}},
            {type: "response_item", payload: {type: "custom_tool_call", name: "exec", call_id: "e", input: "await tools.exec_command(\({cmd: .input.command}))"}},
            {type: "response_item", payload: {type: "function_call_output", call_id: ("d", "e"), output: "Process exited with code 1\nOutput:\n\(.result)"}} end);
    def gemini: {sessionId: "s", projectHash: "0"}, (to_entries[] | {id: "m\(.key)", $timestamp} + (.value |
        if .user then {type: "user", content: [{text: .user}]}
        elif .say then {type: "gemini", content: .say}
        else {type: "gemini", toolCalls: [{id: "c", name: "run_shell_command", args: .input, status: "success",
            result: [{functionResponse: {response: {output: "Output: \(.result)\nExit Code: 1"}}}]}]} end));
    def copilot: {type: "session.start", data: {sessionId: "s", context: {$cwd}}}, (.[] |
        if .user then {type: "user.message", data: {content: .user}}
        elif .say then {type: "assistant.message", data: {content: .say}}
        else {type: "tool.execution_start", data: {toolCallId: "c", toolName: "bash", arguments: .input}},
            {type: "tool.execution_complete", data: {toolCallId: "c", result: {content: .result}}} end);
    (.history // []) + [{say: (.stop // "Done.")}] | ([codex], [gemini], [copilot]) | map(tojson + "\n") | join("") + "\u0000"' \
    ../tests/cases/claims.jsonl | seed logs
