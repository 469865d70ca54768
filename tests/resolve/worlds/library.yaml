# A lending library's catalogue, asked about as a colleague would at the next desk. Model-written and model-labelled.
programs: {node: v21.7.3, yarn: 1.22.22, python3: Python 3.12.2, ffmpeg: ffmpeg version 5.1.6, git: git version 2.43.0, make: GNU Make 4.4.1}
files:
  .hermes/memories/MEMORY.md: |
    The catalogue API runs on port {closed}.
    §
    Chose Typesense over Elasticsearch because it fits in 1 GB of RAM.
    §
    We use server-side rendering so that the old kiosk browsers keep working.
    §
    Tried ISBN lookups through Open Library; a third of our titles were missing.
    §
    Python 3.9 is installed.
    §
    Overdue notices are emailed every Monday.
    §
    Cover images are cached on the kiosk.
    §
    Deploys go through Coolify.
  .hermes/memories/USER.md: |
    Prefers short replies with the command first.
    §
    Writes in Canadian English and dislikes exclamation marks.
    §
    Uses tabs, not spaces.
  .hermes/memories/checkpoints/i.md: |
    # Checkpoint
    Done: renewals page, barcode scanner support. The catalogue API now runs on port {open}.
    Next: hold requests.
  .hermes/memories/SESSION_RECOVERY.md: |
    # Session recovery
    We stopped while debugging duplicate loans in the nightly sync. Nothing is committed yet.
  project/README.md: |
    # Stacks
    ## Install
    Run `yarn install`, then `yarn migrate`.
    ## Tests
    Use `yarn test --watch`.
    ## Sync
    The sync pulls changed records from the county system and merges them by ISBN.
    ## Fines
    Fines accrue at 25 cents a day.
  project/SECURITY.md: |
    # Security
    Borrowing history is confidential and is never exported. Report problems to privacy@stacks.example.
  project/settings.toml: "loan_days = 21\nmax_renewals = 2\nbranch_name = \"Eastside\"\n"
  project/src/sync.js: "export const BATCH = 500;\n"
questions: |
  Any idea if yarn is installed? | live | 1.22.22
  Have we got ffmpeg handy? | live | 5.1.6
  Is make available on this machine? | live | 4.4.1
  Did anyone install docker here? | live | not installed
  Which version of node is this machine on? | live | 21.7.3
  What Python do we have these days? | live | 3.12.2
  Do you know the git version? | live | 2.43.0
  What's the Typesense version? | live | -
  What port is the catalogue API on now? | live | {open}
  Which port is Typesense on? | live | -
  What have we got in settings.toml? | live | loan_days
  Can you check what src/sync.js contains? | live | batch
  How many renewals does settings.toml allow? | live | 2
  What's the overall structure of the repo? | live | src
  Which directories does this project have? | live | src
  Is the system running OK? | live
  Any sign of trouble on the server? | live
  Remind me why we picked Typesense. | memory | 1 gb
  What's the reason for server-side rendering? | memory | kiosk browsers
  Why didn't we use Elasticsearch? | memory | 1 gb
  Why did we pick Coolify? | memory | -
  Why are cover images cached? | memory | -
  Haven't we tried Open Library already? | memory | missing
  Have we tried Google Books for ISBN lookups? | memory | -
  Did we give Meilisearch a shot? | memory | -
  How does the user like replies to look? | memory | command first
  Does the user use tabs or spaces? | memory | tabs
  What spelling should I use for the user? | memory | canadian
  What's the user's timezone? | memory | -
  What have we finished so far? | memory | renewals page
  What's up next? | memory | hold requests
  Where did we leave things last time? | memory | duplicate loans
  How did yesterday's session go? | memory | duplicate loans
  What did we do a moment ago? | session
  What was that last thing you ran? | session
  What did they mean by "the other list"? | session
  How do I install it? | docs | yarn install
  What's the command to run the tests? | docs | yarn test
  How does the sync work? | docs | county system
  How do fines work? | docs | 25 cents
  How do I waive a fine? | docs | -
  How does Coolify work? | docs | -
  Is exporting borrowing history a privacy risk? | docs | confidential
  Are there any security concerns I should know about? | docs | confidential
  Is the kiosk secure? | docs | -
  When are overdue notices sent? | | monday
  What do overdue notices say? | | -
  How many titles do we have? | | -
  How much RAM does the server have? | live
  Who runs the county system? | | -
  What are the opening hours? | | -
  What's the wifi password? | | -
  Is the Python 3.9 note still accurate? | live | 3.12.2
