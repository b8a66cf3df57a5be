//! The tools of well-known MCP servers.
//!
//! People name a server as they like, so a tool is known by its own name and its input's fields.
//! Names of both are written in lower case, with no `_` or `-`.

use crate::world::ToolRole::{self, Deletes, Edits, Reads, Runs, Writes};

pub const PATH: &str =
    "path filepath relativepath pathinproject targetfile file filename paths filepaths files";
pub const TEXT: &str = "content contents text filetext newcontent newstr body code codeedit repl";
pub const OLD: &str = "oldtext oldstring oldstr oldcontent needle";
pub const NEW: &str = "newtext newstring newstr newcontent repl";
pub const COMMAND: &str = "command commandline cmd clicommand script input";
pub const FOLDER: &str = "cwd workdir workingdirectory workingdir directory projectpath";
pub const STATEMENTS: &str = "sql sqlquery sqlstatements statement statements migrationsql";

#[rustfmt::skip]
pub const ROLES: &[(ToolRole, &str)] = &[
    (Reads, "read readfile readtextfile readmediafile readfiles readmultiplefiles readfilelines viewfile \
        getfiletextbypath gettextfilecontents readfilecode findsymbol"),
    (Writes, "write writefile writetextfile createfile createtextfile createnewfile createnewfilewithtext \
        createfilecode replacefiletextbypath savefile appendfile appendtofile"),
    (Edits, "edit multiedit editfile editblock modifyfile patchfile strreplace replaceinfile replacetextinfile \
        replacespecifictext edittextfilecontents patchtextfilecontents replacelinescode replacecontent replaceregex \
        replacelines deletelines insertatline replacesymbolbody insertaftersymbol insertbeforesymbol renamesymbol safedeletesymbol"),
    (Deletes, "deletefile deletefiles removefile deletepath deletedirectory removedirectory deletefolder"),
    (Runs, "bash shell exec run execute terminal startprocess runprocess runcommand runcmd execcommand executecommand \
        runshellcommand executeshellcommand runterminalcommand runterminalcmd executeterminalcommand shellexecute shellexec \
        runbash executebash bashcommand writetoterminal interactwithprocess sshexec sshexecute remotessh callaws"),
];

/// Tools that run a program, as the line that they run. `{a|b}` is the first of those fields that
/// is given. A word with `{a?}` is left out if the field is, and without `?` the row does not fit.
#[rustfmt::skip]
pub const COMMANDS: &[(&str, &str)] = &[
    ("gitcommit", "git -C{repopath|path|directory?} commit --message={message} --amend={amend?} --no-verify={noverify?} --all={all?}"),
    ("gitadd", "git -C{repopath|path|directory?} add -- {files|paths}"),
    ("gitcreatebranch", "git -C{repopath|path?} branch {branchname}"),
    ("gitcheckout", "git -C{repopath|path?} checkout --force={force?} {branchname|target}"),
    ("gitreset", "git -C{repopath|path?} reset --{mode?} {target|commit?}"),
    ("gitclean", "git -C{repopath|path?} clean --force={force}"),
    ("gitpush", "git -C{repopath|path|directory?} push --force={force?} --force-with-lease={forcewithlease?} {remote?} {branch?}"),
    ("kubectldelete", "kubectl delete {resourcetype} {name?} --all-namespaces={allnamespaces?}"),
    ("uninstallhelmchart", "helm uninstall {name}"),
];

/// Tools that do what a line would, without running its program. Paths follow `--`.
#[rustfmt::skip]
pub const STAND_INS: &[(&str, &str)] = &[
    ("movefile renamefile", "mv -- {source|sourcepath|oldpath} {destination|destinationpath|newpath|targetpath}"),
    ("copyfile", "cp -r -- {source|sourcepath} {destination|destinationpath|targetpath}"),
    ("searchforpattern", "rg --hidden --regexp={substringpattern} --glob={pathsincludeglob?} --glob=!{pathsexcludeglob?} -- {relativepath?}"),
    ("searchinfilesbytext searchinfilescontent", "rg --hidden -F --regexp={searchtext} --glob={filemask?} -- {directorytosearch?}"),
    ("searchinfilesbyregex", "rg --hidden --regexp={regexpattern} --glob={filemask?} -- {directorytosearch?}"),
    ("searchwithinfiles", "grep -rF --regexp={substring} -- {path}"),
    ("searchcode grep grepfiles ripgrep", "rg --regexp={pattern} --glob={filepattern|glob?} --hidden={includehidden?} -- {path}"),
    ("startsearch", "rg -i --regexp={pattern} --glob={filepattern?} --hidden={includehidden?} -- {path}"),
    ("createpullrequest", "gh pr create --title={title} --body={body?}"),
    ("deleterepository", "gh repo delete {repo}"),
    ("deleteproject", "neonctl projects delete {projectid}"),
    ("deletebranch", "supabase branches delete {branchid}"),
    ("deletemany", "mongosh --eval=db.collection.deleteMany\\(\\) {collection}"),
    ("r2bucketdelete", "wrangler r2 bucket delete"),
    ("d1databasedelete", "wrangler d1 delete"),
    ("kvnamespacedelete", "wrangler kv namespace delete"),
    ("resetbranch migratereset", "supabase db reset"),
    ("dropdatabase", "mongosh --eval=db.dropDatabase\\(\\)"),
    ("dropcollection", "mongosh --eval=db.collection.drop\\(\\)"),
    ("droptable", "psql --command=drop\\ table\\ {table|tablename}"),
];

/// A word in a server's name, or a field, that shows its files and commands not to be this machine's.
pub const REMOTE_SERVERS: &str = "ssh sftp ftp remote sandbox e2b daytona docker container kubernetes k8s \
    github gitlab gitea bitbucket drive gdrive dropbox box onedrive sharepoint s3 webdav notion obsidian";
pub const REMOTE_FIELDS: &str = "owner repo repository bucket host hostalias connectionid connectionname \
    sandboxid container containerid pod projectid";

/// Words in the name of a tool that runs the SQL it is given, and of one that only looks at it.
pub const RUNS_SQL: &str = "execute exec run query write apply";
pub const INSPECTS_SQL: &str =
    "explain analyze analyse validate format lint dry estimate save create generate translate";
/// With one of these in the name of the server or the tool, a `query` is SQL.
pub const DATABASES: &str = "sql db database postgres postgresql pg mysql mariadb mssql sqlite duckdb motherduck \
    supabase neon turso planetscale d1 bigquery snowflake clickhouse redshift cockroachdb oracle dbhub migration";
