//! What goes wrong inside a file that loads. Files that do not load are in `Loading::skipped`.

use super::comments::{self, Comment, Fate};
use super::{FrontmatterFault, InstructionFile, Role, frontmatter};
use crate::text::{Encoding, LineCounter, line_at, without_lone_cr};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub line: usize,
    pub kind: ProblemKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ProblemKind {
    /// The rule loads at every start, though its frontmatter was meant to scope it.
    Frontmatter(FrontmatterFault),
    /// `paths` in a file that is no rule, where it means nothing.
    PathsIgnored,
    /// Claude Code reads every file as UTF-8, and this one is not.
    Garbled,
    /// The model sees this comment, for where it stands. Holds its text.
    CommentShown(String),
    /// A `-->` inside the comment ends it, and the model sees the rest.
    CommentEndsEarly,
    CommentUnclosed,
    /// The comment is not closed, so all up to the end of the next one vanishes.
    CommentSwallows {
        last_line: usize,
    },
}

impl InstructionFile {
    pub fn problems(&self) -> Vec<Problem> {
        let garbled = self.is_garbled().then_some(Problem {
            line: 1,
            kind: ProblemKind::Garbled,
        });
        let problems = garbled.into_iter().chain(self.frontmatter_problem());
        problems.chain(self.comment_problems()).collect()
    }

    pub fn frontmatter_problem(&self) -> Option<Problem> {
        let (line, kind) = match self.role {
            Role::Rule => {
                let (line, fault) = frontmatter::fault(&self.text)?;
                (line, ProblemKind::Frontmatter(fault))
            }
            _ if self.paths().is_empty() && !frontmatter::paths(&self.text).is_empty() => {
                (1, ProblemKind::PathsIgnored)
            }
            _ => return None,
        };
        Some(Problem { line, kind })
    }

    pub fn comment_problems(&self) -> Vec<Problem> {
        comment_problems(&self.text)
    }

    fn is_garbled(&self) -> bool {
        !matches!(self.encoding, Encoding::Utf8 | Encoding::Utf8Bom)
    }
}

fn comment_problems(text: &str) -> Vec<Problem> {
    let frontmatter::Parts { body, offset, .. } = frontmatter::split(text);
    let (body, mut counter) = (&*without_lone_cr(body), LineCounter::new(text));
    let problem_of = |Comment { range, fate }| {
        let line = counter.line_at(offset + range.start);
        let source = &body[range.clone()];
        let kind = match fate {
            Fate::Kept => ProblemKind::CommentShown(source.trim().to_owned()),
            Fate::Unclosed => ProblemKind::CommentUnclosed,
            Fate::Stripped if holds_another(source) => ProblemKind::CommentSwallows {
                last_line: line + line_at(source, source.trim_end().len()) - 1,
            },
            Fate::Stripped if has_stray_end(source, &body[range.end..]) => {
                ProblemKind::CommentEndsEarly
            }
            Fate::Stripped => return None,
        };
        Some(Problem { line, kind })
    };
    let found = comments::find(body).into_iter();
    found.filter_map(problem_of).collect()
}

fn holds_another(comment: &str) -> bool {
    comment.lines().skip(1).any(comments::opens)
}

/// Whether a `-->` that closes nothing is left on the comment's last line or in the lines right
/// after it.
fn has_stray_end(comment: &str, after: &str) -> bool {
    let mut left = comments::residue(comment).map(|part| &comment[part]);
    let mut next_lines = (after.lines())
        .take_while(|line| line.starts_with([' ', '\t', '-']) && !line.contains("<!--"));
    left.any(|part| part.contains("-->")) || next_lines.any(|it| it.trim_end().ends_with("-->"))
}

#[cfg(test)]
mod tests {
    use super::ProblemKind::*;
    use super::*;

    #[test]
    fn comments_that_leak_or_swallow_are_found_with_their_lines() {
        for (text, line, kind) in [
            ("a\n  <!-- x -->", 2, CommentShown("<!-- x -->".into())),
            ("---\n---\na <!--x-->", 3, CommentShown("<!--x-->".into())),
            ("a\n<!-- /a-->b/ -->", 2, CommentEndsEarly),
            ("<!-- /a-->b/\n   more -->", 1, CommentEndsEarly),
            ("a\r\r<!-- x\rb", 3, CommentUnclosed),
            ("a\n\n<!-- x\nb", 3, CommentUnclosed),
            (
                "<!-- x\n# b\n<!-- y -->\nc",
                1,
                CommentSwallows { last_line: 3 },
            ),
        ] {
            assert_eq!(comment_problems(text), [Problem { line, kind }], "{text}");
        }
    }

    #[test]
    fn sound_comments_and_examples_are_no_problem() {
        let text = "a\n<!-- x\n  y -->\n<!-- z -->\nA --> B\n\n`<!-- a -->`\n```\n<!-- b\n```";
        assert_eq!(comment_problems(text), []);
    }
}
