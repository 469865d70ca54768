# A recipe site, asked about in a mix of every style. Model-written and model-labelled.
programs: {deno: deno 1.44.4, git: git version 2.41.0, magick: "Version: ImageMagick 7.1.1-33", python3: Python 3.12.7, curl: curl 8.5.0, redis-server: Redis server v=7.0.15}
files:
  .hermes/memories/MEMORY.md: |
    The search service is on port {open}.
    §
    The admin API runs on port {closed}.
    §
    We decided on Markdown files rather than a CMS because authors already use git.
    §
    Picked AVIF for photos; it is half the size of JPEG.
    §
    We tried automatic unit conversion, and it turned "a pinch" into 0.36 g.
    §
    The newsletter goes out on Fridays through Buttondown.
    §
    Python 3.8 is installed.
    §
    Original photos are stored in the pantry-raw bucket.
    §
    Comments are moderated by Yusuf.
  .hermes/memories/USER.md: |
    Wants concise replies without filler or apologies.
    §
    Prefers grams to cups.
    §
    Edits in Zed, on Fedora.
  .hermes/memories/checkpoints/m.md: |
    # Checkpoint
    ## Completed
    - Print stylesheet
    - Allergen tags on 40 recipes
    ## Next steps
    - Shopping list export
  .hermes/memories/SESSION_RECOVERY.md: |
    # Session recovery
    The last session ended midway through the sitemap rewrite, with pagination untested.
  project/README.md: |
    # Pantry
    ## Adding a recipe
    Create `recipes/NAME.md` and run `deno task check`.
    ## Scaling
    Scaling multiplies each quantity and rounds to the nearest practical measure.
    ## Building
    `deno task build` writes the site to `out/`.
  project/SECURITY.md: |
    # Security
    Comments are untrusted and must be sanitised before rendering. Send vulnerability reports to safe@pantry.example.
  project/settings.toml: "page_size = 24\ndefault_servings = 4\ncomments = true\n"
  project/recipes/dal.md: "# Dal\nSimmer the lentils for 25 minutes.\n"
questions: |
  is deno installed on here? | live | 1.44.4
  do we have imagemagick? | live | 7.1.1
  Could you tell me if curl is available? | live | 8.5.0
  is bun on this machine? | live | not installed
  what version of git is this? | live | 2.41.0
  Which Python version is installed at the moment? | live | 3.12.7
  what redis version have we got? | live | 7.0.15
  what version of Buttondown do we use? | live | -
  which port is the search service listening on? | live | {open}
  what port does the admin API use? | live | -
  what port is the image proxy on? | live | -
  What does settings.toml contain right now? | live | page_size
  what's the page size in settings.toml? | live | 24
  can you show me recipes/dal.md? | live | lentils
  how is this repo structured? | live | recipes
  what files are in the project? | live | settings.toml
  is the system in good health? | live
  is everything okay with the server? | live
  why did we use Markdown files? | memory | already use git
  why aren't we using a CMS? | memory | already use git
  what made us pick AVIF? | memory | half the size
  why did we pick Buttondown? | memory | -
  why did we choose Deno? | memory | -
  why does the newsletter go out on Fridays? | memory | -
  have we tried converting units automatically? | memory | a pinch
  did we try automatic translation? | memory | -
  did we ever try WebP for photos? | memory | -
  how should I write my responses? | memory | concise
  does the user want grams or cups? | memory | grams
  what editor does the user prefer? | memory | zed
  what's the user's favourite recipe? | memory | -
  what does the user like for breakfast? | memory | -
  what have we completed today? | memory | print stylesheet
  what are the next steps? | memory | shopping list
  how did the last session wrap up? | memory | sitemap
  what were we in the middle of last time? | memory | sitemap
  what have you just done? | session
  what was the last command you ran? | session
  what did the user mean by "make it nicer"? | session
  how do I add a recipe? | docs | deno task check
  how does scaling work? | docs | practical measure
  how do I build the site? | docs | deno task build
  how do I delete a recipe? | docs | -
  how does the search service work? | docs | -
  how do I send the newsletter? | docs
  is there a security risk in rendering comments? | docs | sanitised
  where should vulnerability reports go? | docs | safe@pantry.example
  is the admin API secure? | docs | -
  where are the original photos stored? | | pantry-raw
  who takes the photos? | | -
  who moderates comments? | | yusuf
  when does the newsletter go out? | | fridays
  how many subscribers does the newsletter have? | | -
  what's the site's domain name? | | -
  what's the Buttondown API key? | | -
  can I trust the note about Python 3.8? | live | 3.12.7
