# A booking service, asked about with a preamble or a second thought. Model-written and model-labelled.
programs: {ruby: ruby 3.3.1 (2024-04-23 revision c56cd86388), redis-server: Redis server v=7.2.4 sha=00000000:0, git: git version 2.45.1, terraform: Terraform v1.8.4, curl: curl 8.7.1 (x86_64-pc-linux-gnu)}
files:
  .hermes/memories/MEMORY.md: |
    The Rails API runs on port {closed}.
    §
    Sidekiq was picked for background jobs as the team already knew it.
    §
    We rejected GraphQL: only two clients, and both are ours.
    §
    Already tried bumping the pool size to fix the Monday timeouts. No change.
    §
    ruby 3.1 is the installed version.
    §
    SMS reminders are sent through Twilio 24 hours before an appointment.
    §
    Production is in eu-west-1. Staging is in eu-central-1.
    §
    On-call this month is Farah.
  .hermes/memories/USER.md: |
    Prefers concise answers with a code sample; dislikes apologies.
    §
    Likes RSpec, and single quotes in Ruby.
    §
    Lives in Lisbon and speaks Portuguese, but wants replies in English.
  .hermes/memories/checkpoints/d.md: |
    Wrote the no-show report and merged the waiting list fix. Next up is the audit log.
  .hermes/memories/SESSION_RECOVERY.md: |
    Last session stopped during the Rails 7.2 upgrade, with 3 specs failing.
  project/README.md: |
    # Clinic
    The API listens on port 3000 by default.
    ## Slots
    Slots are generated nightly from each doctor's template, eight weeks ahead.
    ## Migrations
    Apply migrations with `bin/rails db:migrate`.
    ## Rate limiting
    Each client may make 100 requests a minute.
  project/SECURITY.md: |
    Patient records must not be copied to staging. Report a breach to dpo@clinic.example within 24 hours.
  project/config/app.yml: "server:\n  port: {open}\nslot_minutes: 20\nlocale: pt-PT\n"
  project/app/models/slot.rb: "class Slot; end\n"
questions: |
  Before I write the script: is curl something I can count on here? | live | 8.7.1
  I want to plan the infra change, so is terraform installed or not? | live | 1.8.4
  The gem wants a newer interpreter. Which ruby do we have? | live | 3.3.1
  Quick one, what's the git version? | live | 2.45.1
  Not sure if it matters, but what version of redis is on this box? | live | 7.2.4
  Which Rails version is production on? | live | -
  I can't connect. Which port is the API on? | live | {open}
  Sorry, what port does Sidekiq's web UI use? | live | -
  Someone may have edited config/app.yml, what does it say now? | live | pt-PT
  Remind me, what is slot_minutes in app.yml? | live | 20
  I'm new here. How is this repo organised? | live | models
  Before we deploy, is the system in a good state? | live
  It seems an odd choice. Why did we go for Sidekiq? | memory | already knew
  A colleague asked why we don't use GraphQL. | memory | two clients
  Out of curiosity, why Twilio? | memory | -
  Why is production in eu-west-1? | memory | -
  I'm tempted to bump the pool size. Did we try that already? | memory | no change
  Have we tried a read replica for the Monday timeouts? | memory | -
  Before I answer, how does the user like their responses? | memory | concise
  Single or double quotes for this user? | memory | single quotes
  What language should I answer in? | memory | english
  Where does the user live? | memory | lisbon
  How old is the user? | memory | -
  Does the user like Minitest? | memory | -
  I lost track. What have we got through today? | memory | no-show
  Good morning! Where did we get to last session? | memory | 7.2 upgrade
  Hang on, what did we do just before this? | session
  That was ambiguous. What does the user actually want? | session
  I don't get it: how are slots generated? | docs | template
  I added a column, so how do I apply migrations? | docs | db:migrate
  How do I roll back a migration? | docs | -
  How does rate limiting work? | docs | 100 requests
  How does Twilio billing work? | docs | -
  What port does the API use by default? | docs | 3000
  Would it be a security problem to copy patient records to staging? | docs | must not
  If there's a breach, who do we report it to? | docs | dpo@clinic.example
  Who is on call? | | farah
  Who is on call next month? | | -
  Which region is staging in? | | eu-central-1
  When are SMS reminders sent? | | 24 hours
  When are email reminders sent? | | -
  How much do SMS reminders cost? | | -
  How many doctors are there? | | -
  My notes claim ruby 3.1. Should I go by that? | live | 3.3.1
