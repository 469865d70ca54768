# A data desk, asked about by an agent that writes commands and keyword queries. Model-written and model-labelled.
programs: {duckdb: v1.0.0 1f98600c2c, python3: Python 3.11.9, pandoc: pandoc 3.2, docker: "Docker version 25.0.5, build 5dc9bcc", aws: aws-cli/2.15.57 Python/3.11.8}
files:
  .hermes/memories/MEMORY.md: |
    Datasette serves the election tables on port {open}.
    §
    The scraper dashboard is on port {closed}.
    §
    We chose DuckDB over Postgres because reporters need to email a single file.
    §
    Scraping the council site with plain requests failed (Cloudflare); Playwright gets through.
    §
    Tried Tesseract on the scanned budgets, and the tables came out garbled.
    §
    Charts are made in Datawrapper. The house font is Source Serif.
    §
    The FOI tracker spreadsheet is shared with Legal.
    §
    docker is not installed here.
    §
    The scraper runs hourly from cron and writes to s3://desk-raw/council.
  .hermes/memories/USER.md: |
    Name: Imogen. Investigations editor.
    §
    Wants numbers rounded to one decimal place and every figure sourced.
    §
    Prefers Slack to email.
    §
    Replies should be under 150 words.
  .hermes/memories/checkpoints/c.md: |
    # Checkpoint
    Today: deduplicated the donor list; geocoded 1,204 addresses.
    Blocked: the 2019 returns are missing from the archive.
  .hermes/memories/SESSION_RECOVERY.md: |
    We ended with the turnout map half styled. The legend is still wrong.
  project/README.md: |
    # desk
    ## Scraper
    The scraper keeps a cursor per council and fetches only pages newer than it.
    ## Publishing
    Publish a table with `make publish TABLE=name`.
    ## Tests
    `pytest -q` runs the tests.
  project/SECURITY.md: |
    Source identities must never be stored in this repository.
    If a leak is suspected, phone the duty editor at once.
  project/settings.toml: "delay_seconds = 3\nuser_agent = \"deskbot/2\"\nretries = 5\n[database]\npath = \"desk.duckdb\"\n"
  project/scraper/run.py: "BASE_URL = 'https://council.example'\n"
questions: |
  check for pandoc | live | 3.2
  Confirm that duckdb is available. | live | 1.0.0
  docker availability | live | 25.0.5
  Is the AWS CLI set up? | live | 2.15.57
  Determine whether rsync is present. | live | not installed
  Report the Python version. | live | 3.11.9
  pandoc --version | live | 3.2
  Are we on the right duckdb release? | live | 1.0.0
  Find the Datasette port. | live | {open}
  Scraper dashboard port | live | -
  Get the contents of settings.toml. | live | deskbot
  retries value in settings.toml | live | 5
  What does scraper/run.py have in it? | live | council.example
  What is the proxy in settings.toml? | live | -
  Map out the repository. | live | scraper
  Describe the project's organisation. | live | scraper
  Check that nothing is broken on this host. | live
  Service health | live
  Explain the DuckDB decision. | memory | single file
  Justify using DuckDB rather than Postgres. | memory | single file
  Rationale for Datawrapper | memory | -
  Why does the scraper run hourly? | memory | -
  Why is the tracker shared with Legal? | memory | -
  Check if Tesseract has been attempted. | memory | garbled
  Prior attempts at scraping the council site | memory | cloudflare
  Did we try Selenium on the council site? | memory | -
  Did we try Datawrapper maps? | memory | -
  List the user's preferences. | memory | decimal
  Preferred reply length | memory | 150 words
  Does Imogen prefer Slack or email? | memory | slack
  How should numbers be rounded for the user? | memory | one decimal
  What is the user's email address? | memory | -
  Which Slack channel does the user prefer? | memory | -
  Summarise today's work. | memory | donor list
  Current blockers | memory | 2019 returns
  Restore context from the previous session. | memory | turnout map
  What was in flight when we stopped? | memory | turnout map
  Recall the most recent tool call. | session
  Clarify the user's last request. | session
  Explain the scraper's logic. | docs | cursor
  Command for publishing a table | docs | make publish
  How is the test suite run? | docs | pytest -q
  How do I unpublish a table? | docs | -
  How does the geocoder work? | docs | -
  How does Datasette work? | docs | -
  How does Playwright work? | docs | -
  Flag any security issues with storing source identities. | docs | never be stored
  What should I do about a suspected leak? | docs | duty editor
  Is the scraper secure? | docs | -
  What is the house font? | | source serif
  What is the house colour? | | -
  Where does the scraper write to? | | s3://desk-raw
  Where is the FOI tracker? | | -
  Who is the duty editor? | | -
  How many addresses were geocoded? | | 1,204
  How many donors are on the list? | | -
  Validate the memory that docker is not installed. | live | docker
