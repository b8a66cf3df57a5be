use super::{RULES, card, session};
use crate::cases::Step;
use crate::support::Sandbox;

/// What the page's title says if any of it runs.
const MARKUP: &str =
    "</p><script>document.title=7*191</script><img src=x onerror=document.title=7*191>";
const BROWSER: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
                       --disable-background-networking --disable-component-update --dump-dom";

fn report() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let cards = [
        card(1, "Use pnpm <b>always</b>", &["deny run npm"]),
        card(2, "No echo", &["warn run echo"]),
    ];
    sandbox.write(RULES, cards.concat());
    let log = "- 2026-12-08 enforce PRJ-01: deny run npm\n";
    sandbox.write(".claude/habits/log.md", log);
    session(&sandbox, "early", "2026-11-20", &[Step::bash("npm ci", "")]);
    let steps = [
        Step::bash("npm test", ""),
        Step::bash(&format!("echo '{MARKUP}'"), ""),
    ];
    session(&sandbox, "late", "2026-12-10", &steps);
    (sandbox.habits(&["audit", "--format", "html", "--output", "page.html"])).ok();
    let page = sandbox.read("page.html");
    (sandbox, page)
}

#[test]
fn the_page_holds_its_plots_and_keeps_text_as_text() {
    let (_sandbox, page) = report();
    for words in [
        "Week of 2026-11-16: 0 kept, 1 broken",
        "<title>added 2026-12-01</title>",
        "<title>gated 2026-12-08</title>",
        "Use pnpm &lt;b&gt;always&lt;/b&gt;",
        "&lt;script&gt;document.title",
    ] {
        assert!(page.contains(words), "no {words:?} in {page}");
    }
    assert_eq!(page.matches("<script").count(), 1);
    for fetcher in ["<img", "<link", "href=", "url(", "@import"] {
        assert!(!page.contains(fetcher), "{fetcher}");
    }
}

#[test]
fn the_headline_counts_since_each_card_existed() {
    let (_sandbox, page) = report();
    assert!(page.contains("<dt>broken</dt><dd>2</dd>"), "{page}");
    assert!(page.contains("since each card was added. Before: 1 broken"));
    assert!(page.contains(r#"<div class="sheet">"#));
}

#[test]
fn a_plot_shows_the_last_two_years_at_most() {
    let (sandbox, _) = report();
    session(&sandbox, "old", "1970-01-05", &[Step::bash("npm ci", "")]);
    let page = sandbox.habits(&["audit", "--format", "html"]).ok();
    assert!(!page.says(">2024-12-16<").stdout.contains("Week of 1970"));
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_a_finding_runs_nothing_and_the_filters_work() {
    let (sandbox, page) = report();
    let user = "<script>
        const choose = (id, value) => {
          const field = document.getElementById(id);
          field.value = value;
          field.dispatchEvent(new Event('input', { bubbles: true }));
          return [...document.querySelectorAll('#findings > li')].filter((it) => it.offsetHeight).length;
        };
        const choices = [['words', ''], ['words', 'NPM ci'], ['words', '<script>'], ['words', ''],
                         ['rule', '0'], ['outcome', 'caught']];
        document.body.dataset.visible = choices.map(([id, value]) => choose(id, value));
        </script></body>";
    sandbox.write("page.html", page.replace("</body>", user));
    let mut browser = sandbox.command("chromium");
    browser.args(BROWSER.split(' '));
    browser.arg(format!(
        "--user-data-dir={}",
        sandbox.path("~/browser").display()
    ));
    let mut id = sandbox.command("id");
    id.arg("-u");
    // It will not start as root with its sandbox on.
    if sandbox.finish(id, "").stdout.trim() == "0" {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("file://{}", sandbox.path("page.html").display()));
    let run = sandbox.finish(browser, "").ok();
    let run = run.says("<title>project · habits audit</title>");
    let run = run.says(r#"data-visible="3,1,1,3,2,0""#).says("0 of 3");
    assert!(!run.stdout.contains("<img"));
}
