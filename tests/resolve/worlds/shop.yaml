# A web shop, asked about in plain sentences. Model-written and model-labelled.
programs: {node: v22.3.0, git: git version 2.44.0, docker: "Docker version 26.1.3, build b72abbb", pnpm: 9.1.0, psql: psql (PostgreSQL) 16.2}
files:
  .hermes/memories/MEMORY.md: |
    The storefront API listens on port {closed}.
    §
    Picked Stripe over Adyen because the onboarding took a day instead of a month.
    §
    node 18 is installed on this laptop.
    §
    Tried caching product pages in Varnish; it broke the cart cookie, so we reverted.
    §
    Nightly backups go to the acme-vault bucket at 02:30 UTC.
    §
    Redis holds the sessions and the rate limiter.
    §
    Marta owns the checkout flow; ask her before touching payment code.
    §
    The staging server runs Postgres 15.
    §
    We went with pnpm since the workspace installs are three times faster.
  .hermes/memories/USER.md: |
    Name is Tomasz, based in Kraków (Europe/Warsaw).
    §
    Likes short answers in bullet points, never emoji.
    §
    Writes code in Neovim; two-space indentation.
    §
    Wants commit messages in the imperative mood.
  .hermes/memories/checkpoints/noon.md: |
    # Checkpoint
    ## Done
    - Added the coupon table migration
    - Moved the API to port {open}
    ## Next
    - Write the refund webhook
    ## Blockers
    - Waiting for the tax sandbox account
  .hermes/memories/SESSION_RECOVERY.md: |
    # Session recovery
    Stopped halfway through the invoice PDF renderer; the footer still overlaps the totals.
  .hermes/skills/ops/release/SKILL.md: |
    ---
    name: release
    description: Cut and publish a release of the shop
    ---
    # Release
    1. Run `pnpm changeset version`.
    2. Push a signed tag.
    ## Rolling back
    Run `shopctl revert --last` and watch the error rate.
  project/README.md: |
    # Acme shop
    A storefront for selling garden tools, written in TypeScript.
    ## Setup
    Requires node 20 or newer.
    ```
    pnpm install
    pnpm db:seed
    ```
    ## Testing
    Run `pnpm vitest` for the unit tests.
    ## Search
    The indexer reads the products table every five minutes and pushes changes to Meilisearch.
    ## License
    MIT
  project/SECURITY.md: |
    # Security
    Report vulnerabilities to security@acme.example. Do not open a public issue.
    Card numbers must never be written to logs.
  project/config.yaml: |
    log_level: warning
    workers: 6
    cache:
      ttl_seconds: 900
  project/package.json: '{"name": "acme-shop", "version": "3.4.1"}'
  project/src/cart.ts: "export const MAX_ITEMS = 40;\n"
  project/migrations/001.sql: "create table coupons (id int);\n"
questions: |
  Is docker installed? | live | 26.1.3
  Do we have pnpm available? | live | 9.1.0
  Is terraform installed on this machine? | live | not installed
  Can I use git here? | live | 2.44.0
  What version of node is installed? | live | 22.3.0
  Which node are we on? | live | 22.3.0
  What version of Postgres does staging run? | | 15
  What version of node does production run? | | -
  Which node version does the project require? | | 20
  Which port is the API on? | live | {open}
  Is the API running? | live | {open}
  Is anything listening on port {closed}? | live | nothing
  What is using port {open}? | live | listening
  Which port does Redis use? | live | -
  Which port is the admin panel on? | live | -
  What is in config.yaml right now? | live | workers: 6
  What is the log level set to? | live | warning
  How many workers are configured? | live | 6
  What is MAX_ITEMS in cart.ts? | live | 40
  What is the timeout in config.yaml? | live | -
  How is the project laid out? | live | migrations
  What folders are in this repo? | live | src
  Is the machine healthy? | live
  Is everything running fine? | live
  Why did we choose Stripe? | memory | onboarding
  Why pnpm? | memory | three times faster
  What was the reason for not going with Adyen? | memory | onboarding
  Why did we choose Redis? | memory | -
  Why did we pick TypeScript? | memory | -
  Why did we choose Adyen? | memory | -
  Have we tried Varnish before? | memory | cart cookie
  Did we already attempt to cache the product pages? | memory | varnish
  Did we try a CDN for the product images? | memory | -
  Have we tried Redis cluster? | memory | -
  How should I format output? | memory | bullet
  Does the user like emoji? | memory | never emoji
  Which editor does the user use? | memory | neovim
  What timezone is the user in? | memory | warsaw
  What is the user's name? | memory | tomasz
  Tabs or spaces? | memory | two-space
  How does he want commit messages written? | memory | imperative
  What is the user's favourite food? | memory | -
  What is the user's phone number? | memory | -
  What have we done so far today? | memory | coupon
  What is left to do? | memory | refund webhook
  What are we blocked on? | memory | tax sandbox
  How did our last session end? | memory | invoice
  Where did we leave off? | memory | invoice
  What did we just do? | session
  What did the user mean by that? | session
  How do I run the tests? | docs | vitest
  How do I roll back a release? | docs | shopctl revert
  How does the search indexer work? | docs | meilisearch
  How do I set up the project? | docs | pnpm install
  How do I run the load tests? | docs | -
  How do I deploy to Kubernetes? | docs | -
  How do I report a vulnerability? | docs | security@acme.example
  Is it safe to log card numbers? | docs | never
  Where do the backups go? | | acme-vault
  When do backups run? | | 02:30
  How long are backups kept? | | -
  Who owns checkout? | | marta
  Who owns the search indexer? | | -
  What license is this under? | | MIT
  How much does Stripe charge us? | | -
  Is the note about node 18 still true? | live | 22.3.0
  Why is the API returning 503 errors? | live | -
