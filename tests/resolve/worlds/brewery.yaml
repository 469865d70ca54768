# A brewery's stock system, with a near miss beside each answer. Model-written and model-labelled.
programs: {ruby: "ruby 3.3.1 (2024-04-23 revision c56cd86388) [x86_64-linux]", psql: "psql (PostgreSQL) 16.3", jq: jq-1.7.1}
files:
  .hermes/memories/MEMORY.md: |
    The stock API listens on port {open}.
    §
    The label printer service is on port {closed}.
    §
    We picked Sidekiq for background jobs because the team already knew Redis.
    §
    Invoices are generated as PDFs on the first Monday of each month.
    §
    Tried caching the keg list in Memcached; it served stale counts, so we took it out.
    §
    Staging deploys need no approval.
    §
    Supplier contracts are kept in the blue cabinet in the office.
    §
    Marta owns the billing module.
    §
    The nightly export takes about 40 minutes.
    §
    We did not choose MongoDB because reports need joins.
    §
    ruby 3.1 is installed.
  .hermes/memories/USER.md: |
    Prefers metric units in reports.
    §
    Dislikes emoji in commit messages.
    §
    Uses Neovim.
    §
    Drinks coffee while reviewing.
  .hermes/memories/checkpoints/today.md: |
    ## Done
    - Fixed rounding in the duty calculation.
    ## Next
    - Migrate the cask table.
  project/README.md: |
    # Mashtun
    ## Running the tests
    Run `bin/rails test`.
    ## Importing orders
    Drop a CSV in `inbox/` and the importer picks it up within a minute.
    ## Batch numbers
    A batch number is the brew date followed by the tank's letter.
    ## Backups
    The database is dumped to the NAS every night at 02:30.
  project/config/app.yml: |
    workers: 4
    currency: EUR
  project/app/models/keg.rb: "class Keg; end\n"
questions: |
  Which port is the stock API on? | live | {open}
  Which port is the billing API on? | live | -
  Is jq installed? | live | 1.7.1
  What version of ruby do we have? | live | 3.3.1
  Is pandoc installed? | live | not installed
  Why did we pick Sidekiq? | memory | already knew
  Why did we pick Redis? | memory | -
  Why did we drop Sidekiq? | memory | -
  Why not MongoDB? | memory | joins
  When are invoices generated? | | first monday
  When are invoices paid? | | -
  When are credit notes generated? | | -
  Who generates the invoices? | | -
  Did we try caching the keg list? | memory | stale counts
  Did we try caching the order list? | memory | -
  Did we try Varnish for the keg list? | memory | -
  Do production deploys need approval? | | -
  Do staging deploys need approval? | | no approval
  Where are supplier contracts kept? | | blue cabinet
  Where are customer contracts kept? | | -
  How long are supplier contracts kept? | | -
  Who owns the billing module? | | marta
  Who owns the shipping module? | | -
  Who wrote the billing module? | | -
  How long does the nightly export take? | | 40 minutes
  How long does the nightly import take? | | -
  What time does the nightly export start? | | -
  How big is the nightly export? | | -
  Which units does the user prefer? | memory | metric
  Which editor does the user use? | memory | neovim
  What coffee does the user drink? | memory | -
  Which font does the user prefer in reports? | memory | -
  How long should commit messages be? | | -
  What have we finished today? | memory | duty calculation
  How do I run the tests? | docs | bin/rails test
  How do I run the linter? | docs | -
  How do I import orders? | docs | inbox
  How do I export orders? | docs | -
  How do batch numbers work? | docs | brew date
  When is the database backed up? | | 02:30
  How do I restore the database from the NAS? | docs | -
  How many backups are kept on the NAS? | | -
  What is in config/app.yml? | live | workers
  How many workers are configured? | | 4
  How many tanks are there? | | -
  Why is the database dumped every night? | | -
