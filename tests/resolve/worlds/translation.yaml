# A translation agency's workflow. Half of the questions have no answer. Model-written and model-labelled.
programs: {python3: Python 3.12.1, pandoc: pandoc 3.2, docker: "Docker version 27.0.3, build 7d4bcd8"}
files:
  .hermes/memories/MEMORY.md: |
    The glossary server is at 127.0.0.1:{open}.
    §
    Moved from Trados to Weblate since freelancers can use it in a browser.
    §
    Freelancers are paid on the 15th of each month.
    §
    The fuzzy match threshold is 75 percent.
    §
    We tried machine translation for legal texts, and the reviewers spent longer than before.
    §
    Yuki handles the Japanese clients.
    §
    Source files are uploaded to ~/project/inbox.
    §
    A second reviewer checks medical texts.
    §
    The style guide was updated in October.
    §
    Quotes expire after 14 days.
    §
    We are thinking about a client portal.
  .hermes/memories/USER.md: |
    Wants dates written as day, month, year.
    §
    Prefers British spelling.
    §
    Dislikes Word comments.
  .hermes/memories/checkpoints/c.md: |
    ## Done
    Merged the two German glossaries.
    ## Next
    Archive the closed projects.
  project/README.md: |
    # Lingo
    ## Counting words
    Run `lingo count FILE`.
    ## Segment matching
    Each sentence is compared with earlier ones by edit distance, and the closest is suggested.
    ## Adding a language
    Ask an administrator.
  project/SECURITY.md: |
    # Security
    Client documents must never be sent to a public translation service.
  project/inbox/note.txt: "first job\n"
questions: |
  is the glossary server running | live | {open}
  is pandoc installed | live | 3.2
  what docker version do we have | live | 27.0.3
  why did we move to Weblate | memory | browser
  why did we move to Trados | memory | -
  when did we move to Weblate | | -
  when are freelancers paid | | 15th
  how much are freelancers paid | | -
  how are freelancers paid | | -
  when are reviewers paid | | -
  what is the fuzzy match threshold | | 75
  what is the exact match discount | | -
  have we tried machine translation for legal texts | memory | spent longer
  have we tried machine translation for medical texts | memory | -
  who handles the Japanese clients | | yuki
  who handles the Korean clients | | -
  how many Japanese clients are there | | -
  where are source files uploaded | | inbox
  where are finished files uploaded | | -
  who uploads source files | | -
  which reviewer checks medical texts | | -
  when was the style guide updated | | october
  where is the style guide | | -
  what does the style guide say about numbers | docs | -
  when do quotes expire | | 14 days
  who writes quotes | | -
  why did we build a client portal | memory | -
  how does the user want dates written | memory | day, month
  which spelling does the user prefer | memory | british
  what kind of comments does the user like | memory | -
  what got done today | memory | glossaries
  what is next | memory | archive
  how do I count words | docs | lingo count
  how do I count pages | docs | -
  how does segment matching work | docs | edit distance
  how do I remove a language | docs | -
  is it safe to send client documents to a public translation service | docs | never
