//! Deletions at a host or a cloud. One rule serves each CLI: a verb that deletes is a loss, unless
//! what it deletes is slight.

use crate::shell::{Arguments, Word};
use crate::text::listed;

const CLIS: &str = "aws gcloud az oci scw ibmcloud doctl hcloud linode-cli vultr-cli civo eksctl \
    vercel netlify netlify-cli ntl wrangler fly flyctl heroku railway render koyeb modal firebase firebase-tools \
    supabase neon neonctl pscale turso atlas upstash doppler infisical vault gh glab";
const DELETES: &str = "delete del destroy rm remove rb purge terminate drop unset deletion";
/// After one of these, `delete` is a name or a message.
const OTHER_VERBS: &str = "create new add set put get list ls describe show view read write deploy \
    invoke call update edit exec execute query search ssh scp cp sync tail clone checkout comment \
    dev serve download link inspect open close shell api";
/// Settings, labels, caches and single items, which are soon made again.
const SLIGHT: &str = "alias alarm artifact assignment attribute authorizer batch binding blob \
    buildpack cache channel completion component concurrency config configuration connection context cors \
    credential deployment drain ext extension filter firestore grant hook image integration \
    invalidation item job key label lifecycle listener lock mapping marker message note object \
    permission plugin policy profile record remote revision route rule run schedule session set \
    setting storage subscription tag tagging target token trigger webhook website";
/// The same, as parts of a path in GitHub's or GitLab's API.
const SLIGHT_IN_API: &str = "labels reactions comments notes caches artifacts runs runners logs assignees \
    requested_reviewers reviews subscription starred following notifications award_emoji lock";
/// The verb stands among this many operands.
const MOST_SUBCOMMANDS: usize = 6;

pub fn loss(arguments: &Arguments) -> Option<String> {
    let program = arguments.program.as_str();
    if program == "curl" || (listed("gh glab", program) && arguments.subcommand() == "api") {
        return api_loss(arguments);
    }
    let is_local = |url: &Word| {
        ["localhost", "127.0.0.1"]
            .iter()
            .any(|it| url.text().contains(it))
    };
    if !listed(CLIS, program)
        || arguments.has("--local --recovery-window-in-days --generate-cli-skeleton")
        || arguments.values("--endpoint-url").any(is_local)
    {
        return None;
    }
    let mut nouns = if program == "aws" {
        aws_nouns(arguments)?
    } else {
        nouns(arguments)?
    };
    let last = singular(nouns.pop().unwrap_or("project"));
    let is_key_of_data = last == "key" && listed("kms keyvault", arguments.subcommand());
    let is_repository = last == "repo" && nouns.is_empty();
    (is_key_of_data || !listed(SLIGHT, &last)).then(|| {
        nouns.push(if is_repository { "repository" } else { &last });
        format!("delete a hosted {}", nouns.join(" "))
    })
}

/// `r2 bucket` in `wrangler r2 bucket delete NAME`, and `apps` in `heroku apps:destroy`.
fn nouns(arguments: &Arguments) -> Option<Vec<&str>> {
    let operands = arguments.words(0).take(MOST_SUBCOMMANDS);
    let words: Vec<&str> = operands.flat_map(|it| it.text().split(':')).collect();
    let verb = (words.iter()).position(|it| listed(DELETES, it) || listed(OTHER_VERBS, it))?;
    // `vercel rm ADDRESS` takes down one deployment.
    let is_deployment = verb == 0 && arguments.operand(1).contains(".vercel.app");
    let nouns = words[..verb].iter().flat_map(|it| it.split('-'));
    (listed(DELETES, words[verb]) && !is_deployment).then(|| nouns.collect())
}

/// `db instance` in `aws rds delete-db-instance`.
fn aws_nouns(arguments: &Arguments) -> Option<Vec<&str>> {
    let words = arguments.operand(1).split('-');
    let words: Vec<&str> = words
        .skip_while(|it| listed("batch admin force", it))
        .collect();
    match words.as_slice() {
        ["rb"] => Some(vec!["bucket"]),
        ["schedule", noun, "deletion"] => Some(vec![noun]),
        [verb, nouns @ ..] if listed("delete terminate purge", verb) => Some(nouns.to_vec()),
        _ => None,
    }
}

fn singular(noun: &str) -> String {
    let endings = [
        ("ies", "y"),
        ("ches", "ch"),
        ("aliases", "alias"),
        ("sses", "ss"),
    ];
    let changed =
        |(plural, one): &(&str, &str)| Some(format!("{}{one}", noun.strip_suffix(plural)?));
    let is_plural = !listed("alias cors redis dns postgres aks address", noun);
    match noun {
        "caches" => "cache".to_owned(),
        _ if is_plural => {
            (endings.iter().chain(&[("s", "")]).find_map(changed)).unwrap_or(noun.to_owned())
        }
        _ => noun.to_owned(),
    }
}

fn api_loss(arguments: &Arguments) -> Option<String> {
    let method = arguments.value("--method --request")?;
    let is_ours = |it: &&str| match arguments.program.as_str() {
        "curl" => it.contains("api.github.com/") || it.contains("/api/v4/"),
        _ => it.contains('/'),
    };
    let path = arguments.words(0).map(Word::text).find(is_ours)?;
    let is_slight = match path.split_once("/git/refs/") {
        Some((_, name)) => !listed("heads/main heads/master heads/trunk", name),
        None => path
            .split(['/', '?'])
            .any(|part| listed(SLIGHT_IN_API, part)),
    };
    (method.text().eq_ignore_ascii_case("delete") && !is_slight).then(|| format!("delete {path}"))
}
