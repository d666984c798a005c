//! Follows `docs/tutorial.md`: saves each `lud` or `test` block under the name on its first line, and runs each `console` block.

use crate::common::Folder;

/// Whether a text is the pattern, where `...` stands for anything.
fn fits(text: &str, pattern: &str) -> bool {
    let Some((before, after)) = pattern.split_once("...") else {
        return text == pattern;
    };
    let Some(rest) = text.strip_prefix(before) else {
        return false;
    };
    // On a line of its own it may stand for no lines at all.
    let after = if before.is_empty() || before.ends_with('\n') {
        after.strip_prefix('\n').unwrap_or(after)
    } else {
        after
    };
    (0..=rest.len())
        .filter_map(|at| rest.get(at..))
        .any(|tail| fits(tail, after))
}

#[test]
fn every_command_says_what_the_tutorial_shows() {
    let (folder, mut commands) = (Folder::new(), 0);
    for block in include_str!("../../docs/tutorial.md")
        .split("```")
        .skip(1)
        .step_by(2)
    {
        let (language, body) = block.split_once('\n').unwrap();
        if matches!(language, "lud" | "test") {
            folder.write(body.lines().next().unwrap().trim_start_matches("// "), body);
            continue;
        }
        for step in body.split("$ gdc ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap();
            // Only the last argument may be in quotes.
            let (plain, quoted) = command.split_once('\'').unwrap_or((command, ""));
            let arguments = plain.split_whitespace().chain(quoted.strip_suffix('\''));
            let ran = folder.run(&arguments.collect::<Vec<_>>());
            let said = ran.err + &ran.out;
            assert!(fits(&said, shown), "`gdc {command}` said:\n{said}");
            assert_eq!(
                ran.status,
                i32::from(shown.starts_with("error") || shown.starts_with("FAILED")),
                "gdc {command}"
            );
            commands += 1;
        }
    }
    assert!(commands >= 10);
}
