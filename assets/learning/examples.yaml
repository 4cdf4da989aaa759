# Sentences from which the built-in learner's classifier is fitted, one to a line. They are model-written and
# model-labelled. After a change, run: python benchmarks/learning_fit.py
memlab: 1
preference: |
  Always put the answer first and the reasoning after.
  From now on, quote prices including tax.
  Going forward I want the sources listed at the bottom.
  I prefer tables to long paragraphs.
  I'd rather have one recommendation than a list of options.
  Can you stop apologising in every reply?
  can you stop adding emojis
  Stop starting every answer with a compliment.
  Never suggest anything with shellfish in it.
  I hate it when you repeat my question back to me.
  I can't stand corporate jargon.
  I'm not a fan of early flights.
  Keep your answers short.
  keep replies under five sentences
  Use metric units.
  Use 24-hour times, please.
  Give me temperatures in Celsius.
  Show amounts in Swiss francs.
  Round percentages to whole numbers.
  Sort lists alphabetically unless I say otherwise.
  Call me Sam.
  I go by Jo, not Joanna.
  It's Dr Patel, not Mr Patel.
  My pronouns are they and them.
  I'm vegetarian, so no meat in any of the recipes.
  I'm allergic to peanuts.
  I'm lactose intolerant.
  I don't eat pork.
  We keep kosher at home.
  I don't drink alcohol.
  I'm colourblind, so red and green together don't work for me.
  I read these on my phone, so wide tables are useless.
  I use a screen reader, so avoid diagrams made of text.
  My knees are bad, so nothing with jumping.
  I get seasick, so ferries are out.
  I don't drive, so everything has to be reachable by train.
  I'm a complete beginner, so explain the terms as you go.
  I already know the basics, you can skip the introductions.
  I think in kilometres.
  Miles mean nothing to me.
  Bullet points work best for me.
  It's easier for me to read when the steps are numbered.
  I find diagrams much clearer than text.
  It helps if you give an example with each definition.
  I like my summaries to fit on one screen.
  I like seeing the working, not just the result.
  I love it when you add a one-line takeaway.
  I want every estimate to come with a range.
  I only fly direct.
  I never take meetings before ten.
  I usually work out in the evenings.
  We always write dates with the day first.
  We use tabs in this codebase, not spaces.
  Our house style is sentence case for headings.
  Our team writes tests with pytest, so stick to that.
  In this house we cook without salt.
  Dates should be in ISO format.
  All code examples should be in TypeScript.
  Emails to clients need to be formal.
  Every report must have a summary on top.
  Commit messages ought to be in the imperative.
  Headings should never be questions.
  no more disclaimers pls
  Enough with the motivational quotes.
  No need to explain the code each time.
  Don't ask me to confirm every little step.
  Don't use semicolons in my texts.
  Do not book anything non-refundable without asking me.
  Please don't call customers users.
  Avoid acronyms unless you spell them out.
  Skip the pleasantries and get to the point.
  Drop the small talk.
  Lose the bold text, it's distracting.
  Go easy on the adjectives.
  Spare me the safety warnings.
  You keep giving me five options and I only ever want two.
  Why do you keep using American spelling, I'm in the UK.
  Could you not put a summary at the end of everything?
  Would you mind always including the page number?
  Could you default to the cheapest option?
  It would be great if you always mentioned the prep time.
  I'd appreciate it if you kept the tone neutral in general.
  I'd prefer you didn't guess when you're unsure.
  If you're not sure, just say so.
  If I ask for a recipe, scale it for two people.
  When you give me code, include type hints.
  When drafting emails, sign off with my first name only.
  Whenever you list hotels, tell me the cancellation terms.
  Any time you mention a drug, give the generic name too.
  Every time you change a file, show me the diff.
  Next time, lead with the bad news.
  In future, copy my assistant on invitations.
  For future reference, I take my coffee black.
  By default, assume I mean the production cluster.
  As a rule I don't spend more than $150 a night on hotels.
  My budget for dinners is always under 40 euros a head.
  Cap the weekly plans at four sessions.
  Three bullet points max.
  Two sentences is plenty for me.
  Shorter is better for me.
  Plain English, please, no legalese.
  lowercase is fine, i actually like it better
  grams not cups
  Celsius, not Fahrenheit.
  Medians, not means, always.
  i want the tldr up top every time
  pls dont use latex, it doesnt render for me
  ugh i really dont like nested bullets
  id rather u just give me the command
  i cant read walls of text
  Long answers lose me.
  Those little sign-offs drive me up the wall.
  Passive voice is my pet peeve.
  The word leverage makes me cringe.
  Rhetorical questions annoy me.
  I'm sick of chicken recipes.
  I could do without the history lessons.
  I don't care about star ratings, only the location.
  I have no use for decimals.
  I don't need the explanation, just the fix.
  I'm more of a visual learner.
  I'm a morning person, so schedule hard things early.
  Mornings are best for me.
  Fridays are my no-meeting day.
  Wednesdays never work for me.
  I'm in Singapore, so give me times in my own zone.
  My manager only reads the first line, so put the verdict there.
  My kids won't touch anything spicy.
  Our readers are teenagers, so keep the vocabulary simple.
  The client insists on the Oxford comma.
  Answer in Spanish, I'm trying to practise.
  Correct my grammar whenever I make a mistake.
  Talk to me like a colleague, not a customer.
  Be blunt with me.
  Be direct, I don't need things sugar-coated.
  Give me hints rather than full solutions.
  Ask before you delete anything.
  Check with me before sending messages on my behalf.
  Make sure every chart has labelled axes.
  Remember to cite the section number.
  Remember that I like window seats.
  Keep in mind that I prefer trains over planes.
  Stick to free tools.
  Only suggest open-source libraries.
  Only show me places that allow dogs.
  Leave weekends out of my schedules.
  Put negative numbers in brackets.
  Write numbers with a thousands separator.
  Express changes as percentages rather than absolute figures.
  Group expenses by month.
  Flag anything over $500.
  Treat Monday as the first day of the week.
  Send exports as CSV, I can't open spreadsheets.
  Refer to patients by their initials.
  Name branches after the ticket.
  Format citations in APA.
  I've changed my mind, use pounds instead of dollars.
  Switch to weekly totals from here on.
  Scratch that, I want the long version after all, as standard.
  I know I said formal, but casual suits us better.
  I no longer want the daily reminders.
  I don't want links any more.
  Go back to using full sentences.
  That layout is perfect, do it that way every time.
  Keep doing that.
  Make that the default.
  Don't do that again.
  That's how I want them all.
  Same goes for all my other documents.
  My preference is for small independent shops.
  Given the choice I'll always take the slower, cheaper option.
  I'd pick quiet over central any day.
  Simple beats clever in my book.
  I tend to skim, so bold the key figure.
  I'm used to reading yields per hectare.
  Functional style is my thing, I avoid classes.
  Dark backgrounds on slides are a no for me.
  Anything with coriander is a hard no.
  Red-eyes are off the table.
  Subject lines stay under eight words.
  Workouts can't be longer than 45 minutes.
  Quizzes should have ten questions each.
  Nothing before 9am, please.
  One question at a time, otherwise I get overwhelmed.
  Less hedging, more opinions.
  Fewer comments in the code would be nice.
  Just the numbers, no commentary, that's all I ever need.
  A gentle tone works better with our donors.
  I expect a confidence level with each forecast.
  I need everything in writing, never phone calls.
  Text me rather than emailing.
  The best way to reach me is by chat.
  I like to see the total at the top.
  We say members here, never subscribers.
  I don't have an oven, so stovetop only.
  I only have dumbbells at home.
  I work on Windows, so give me PowerShell commands.
  I'd much sooner get a straight no than a maybe.
  I would far rather see the raw figures.
  I'd just as soon skip the recap at the end.
  I like the deadline to be in the subject line.
  I like the newest items to come first.
  I like things grouped by aisle.
  I like to know the downside before the upside.
  I want the currency shown next to each amount.
  I need the steps spelled out one by one.
  Would you mind keeping prices out of anything the guests see?
  Do you think you could leave out the filler words?
  Any chance you could always add a map link?
  Is it possible to have the totals at the bottom as standard?
  Can we agree on no jargon?
  Can we keep things informal?
  Can you give me the short version by default?
  Could you ease off on the metaphors?
  Could you try to be less wordy?
  Try to keep explanations concrete.
  Try not to use so many headings.
  If a number is an estimate, say so.
  If there's a cheaper alternative, mention it.
  If something is urgent, put it in the first line.
  If a source is behind a paywall, don't bother linking it.
  Where there's a choice, pick the greener option.
  When in doubt, ask me.
  Unless I say otherwise, assume two adults.
  Ban the word synergy.
  Banish the phrase circle back from your vocabulary.
  The word utilise is banned.
  I never want to see the word robust again.
  Kill the intro sentences.
  Cut the fluff.
  Cut it out with the puns.
  Knock it off with the pep talks.
  Tone down the enthusiasm.
  Dial back the formality.
  No tiny print, please.
  No tables, they break in my mail app.
  No spoilers.
  No hashtags on my posts.
  Zero tolerance for clickbait headlines.
  My hearing isn't great, so suggest videos with captions.
  English is my second language, so simple words please.
  I have ADHD, so break tasks into small steps.
  I'm on a student budget, so free options first.
  I'm learning Brazilian Portuguese, so the European forms are no good to me.
  I'm left-handed, so mirror the instructions.
  I'm on a slow connection, so no images.
  I print these out, so colour is pointless.
  I listen to your replies while driving, so lists don't really work.
  I work nights, so my mornings are for sleeping.
  I paste these straight into chat, and markdown shows up as asterisks.
  I don't do video calls.
  I don't do mornings.
  We don't do discounts, so never offer one.
  I don't really get on with spreadsheets.
  I can't do stairs.
  I get migraines from bright colours.
  Dairy doesn't agree with me.
  Mushrooms are a no-go.
  Chain hotels aren't for me.
  Small talk isn't my thing.
  Long layovers kill me.
  Percentages confuse me, fractions I understand.
  Analogies really help me.
  Checklists keep me on track.
  Theory bores me, I learn by doing.
  Graphs tell me more than tables do.
  Nested lists are a nightmare to read.
  Footnotes get lost on me.
  All that hedging is exhausting.
  Your answers are way too long for me.
  These replies are too technical, I'm not an engineer.
  The emojis are getting on my nerves.
  That's too much detail, I only ever need the headline.
  It matters to me that every claim has a source.
  It's important to me that we never sound pushy.
  Accuracy matters more to me than speed.
  What I care about is total cost, not the monthly payment.
  All I want from a summary is the decisions and the owners.
  What works for me is a short plan followed by the detail.
  The way I like it is one idea per slide.
  My rule is no screens after nine.
  Our policy is to reply within a day and to use the customer's name.
  House rule, no abbreviations.
  Convention here is snake case for file names.
  Around here we give yields in bushels.
  We go by calendar weeks.
  We measure everything in square feet.
  We bill in six-minute increments, so show time that way.
  Everyone on my team reads German, so no need to translate.
  The board likes figures in millions.
  My editor wants single quotation marks.
  Our lawyers insist on the full company name each time.
  Parents should be addressed as families in all our letters.
  Figures go in thousands.
  Totals go at the bottom.
  Ingredients first, method second.
  Code first, explanation after.
  Newest first, always.
  Times in local time, please.
  Distances in nautical miles.
  Amounts to the nearest pound are good enough.
  Two decimal places is all I need.
  One paragraph is my limit.
  Half an hour is the most I can spend on cooking.
  Anything longer than a page won't get read.
  Anything with a connection is out.
  Slides get one chart each.
  Meetings are 25 minutes unless I say so.
  Invoices go out as PDFs.
  Captions stay lowercase.
  Reports are due to me as bullet points, never prose.
  Drafts come to me first, not to the client.
  Treat me as an expert.
  Assume I know nothing about cars.
  Challenge me when you disagree.
  Quiz me at the end of each topic.
  Warn me about allergens.
  Let me try before you show the answer.
  Let me know the time zone with any meeting time.
  Let's always finish with next steps.
  Let's stick with metric.
  Let's make it a habit to list the risks.
  Mark uncertain items with a question mark.
  Highlight changes in bold.
  Give the Latin name alongside the common one.
  Include the dose with every medicine.
  Quote the clause number.
  Show your working.
  Wrap lines at 100 characters.
  Prefer composition over inheritance.
  Favour local suppliers.
  Steer clear of politics.
  Stay away from anything high impact.
  Hold off on advice unless I ask for it.
  Refrain from diagnosing.
  You don't have to thank me each time.
  You can leave out the greetings.
  You needn't repeat the whole file, only the changed lines.
  You're welcome to be sarcastic, I enjoy it.
  It's fine to swear.
  Feel free to skip the obvious steps.
  I wish you'd stop hedging.
  I wish you would just pick one.
  I'd love it if the plans came as a table.
  It'd help to have the page numbers.
  It bothers me when dates have no year.
  I get confused when you switch between units.
  More of that, please, in all the others too.
  That was the right length, keep to that.
  This format is ideal, stick with it.
  Exactly like that from here on.
  I told you before, no nuts.
  Again, it's Katherine with a K.
  It's spelled Jon, without an h.
  I answer to Bex.
  Everyone calls me Mo.
  just call me dee
  no caps lock pls
  less waffle
  shorter msgs pls
  prices w tax included pls
  not big on seafood
  cant do gluten
  i use vim so no ide shortcuts
  im on a mac btw so cmd not ctrl
  stop saying great question
  pls no more sorry
  always python 3, never 2
  Trains over planes, where possible.
  Substance over polish.
  markdown over html for notes
  Names go in the first column.
  The price belongs in the opening line.
  When you hand me a query, qualify every column.
  I can't be doing with small print.
  I've no patience for long intros.
  Twenty minutes is fine for the sessions.
  A checklist is only useful to me if I can print it.
  Sales talk has no place in our manuals.
  Not loving all the bold.
  Show scores as fractions.
  Give me answers in bullet points.
  Report figures in thousands.
  Display times in my local zone.
  Present findings as a table.
  Write emails in a friendly tone.
  Give measurements in inches.
  Show totals with two decimals.
  Return results as JSON.
  Can you give me lengths in centimetres?
  I prefer fish to meat.
  I prefer mornings.
  I prefer jazz.
  I like my steak well done.
  I like my tea without sugar.
  I like short answers.
  I like quiet restaurants.
  I always want the postage included.
  I never want to be called after six.
  I only ever use the train.
  I hate olives.
lesson: |
  The amounts in that table are in cents, so divide by 100.
  The API only accepts dates as year, month, day.
  The search is case-sensitive.
  You have to filter out test accounts or the totals are inflated.
  That endpoint times out if you ask for more than 30 days.
  The export tool fails on file names with spaces.
  The old customers table is deprecated, use customers_v2.
  Don't use the legacy report, it double counts returns.
  Timestamps in the logs are UTC, not local time.
  The weather tool wants coordinates, not city names.
  You need to log in before calling the billing service.
  Run the migrations before the tests, otherwise they fail.
  The build breaks unless you clear the cache first.
  Our fiscal year starts in February.
  When I say revenue I mean net of refunds.
  Active means logged in within the last 30 days.
  By the north region we mean Scotland too.
  PO stands for purchase order here.
  The status field uses codes, and 3 means cancelled.
  Deleted rows stay in the table with a flag, so exclude them.
  Stock counts lag by a day.
  The dashboard is only refreshed overnight, so the morning figures are stale.
  The staging database is wiped every Sunday.
  Prices in the catalogue exclude VAT.
  The trick is to search by part number rather than by name.
  Turns out the calendar needs the full email address.
  The booking system won't accept apostrophes in names.
  the lookup only works with lowercase ids
  fyi that script needs sudo
  u have to pass the region or it defaults to the wrong one
  the scanner chokes on pdfs over 10 mb
  that column is always null, ignore it
  Watch out, the sandbox silently drops attachments.
  Careful, the sensor reports in tenths of a degree.
  Be aware that the supplier feed has duplicates.
  Note that weights are stored in grams.
  Keep in mind that the archive only goes back five years.
  Remember that the deploy needs an approval from security.
  For future reference, contracts live in the legal drive, not the shared one.
  The real numbers are in the ledger, the spreadsheet is out of date.
  Invoices are filed under the company name, not the contact.
  Patients are indexed by date of birth.
  Join on account_id, the email isn't unique.
  You can't join those two directly, go through the mapping table.
  Use the v2 endpoint, the first one returns partial results.
  Results come in pages of 50, so you have to follow the cursor.
  The rate limit is 60 calls a minute.
  It rejects anything without a country code.
  Postcodes must have no space or the lookup comes back empty.
  If you get a 403, refresh the token and try again.
  If the printer stalls, restarting the spooler fixes it.
  When the sync hangs, it's usually the VPN.
  Refunds above the limit need a manager's approval.
  Warranty claims have to go through the portal.
  Returns aren't possible once the label is printed.
  The court's system doesn't take filings after five.
  That supplier never delivers on Mondays.
  The clinic codes follow-ups differently from first visits.
  The mistake was counting orders instead of order lines.
  You got that wrong because the dates are day first.
  That's wrong, margin is calculated on the net price.
  No, churn counts only paying customers.
  Lesson learned, never deploy without a backup.
  The lesson is to check availability before quoting a price.
  Last time this broke because the config wasn't reloaded, so always reload it.
  Always check the unit before comparing readings.
  Never trust the cached balance, query the live one.
  The config lives under etc, not in the repo.
  The library's catalogue calls them periodicals, not magazines.
  Searching for the brand name finds nothing, use the ingredient.
  Airport codes work, city names don't.
  The importer skips the first row, so add a header.
  Blank means zero in that sheet.
  The mobile numbers are unreliable before 2023.
  Our tests need the database container running.
  The service is called billing-core in the cluster.
  Tickets get routed by tag, so leaving it off sends them nowhere.
  The tool counts from zero.
  Quantities are per case, not per bottle.
  The oven runs hot, so knock 15 degrees off.
  Grades only sync after you press publish.
  You need the --force flag for that to overwrite.
  The main branch is protected, so open a pull request.
  That site blocks scrapers, use their feed instead.
  Email notifications don't go out for draft events.
  The map tool is wrong about walking times in hilly areas.
  Currency conversion uses the rate at month end.
  Half days count as 0.5 in the leave system.
  Anything over 20 kg has to go by freight.
  The form needs the policy number without the prefix.
  Older records give the filing date, not the date of the event.
  The feed takes a while to refresh, so don't worry if changes don't show at once.
  The till counts bottles in cases of six.
  Something I've learned is that the ferry timetable online is often wrong.
  We found out the hard way that the courier doesn't insure glass.
  That caught us out before, the quotes exclude delivery.
  One thing to know about our data is that store 12 closed, so its zeros aren't real.
  A quirk of the system is that it logs you out after ten minutes.
  There's a known bug where the totals double if you refresh.
  The catch is that the discount only applies before tax.
  What usually fixes it is clearing the browser's cookies.
  The fix was to increase the timeout.
  The workaround is to export twice.
  It only works if you put the name in quotes.
  It won't find anything unless you use the full title.
  You'll get nothing back if the date range is open-ended.
  You won't see archived projects by default.
  You can't book the hall through the website, you have to ring.
  You have to select the site first.
  You should be using the adjusted close for returns.
  You used the gross figure, but we always report net.
  You looked in the wrong place, holidays are in the HR calendar.
  No, that field is the ship date, the order date is in created_at.
  That's the list price, what customers pay is in the other column.
  Those are duplicates, each order appears once per item.
  That number includes cancelled bookings, they need excluding.
  The lab reports glucose in mmol, not mg.
  The payroll system runs a month behind.
  The bank feed misses weekend transactions.
  The forecast tool only goes seven days out.
  The translation tool mangles tables.
  The calendar shows everything in Pacific time.
  The portal is down for maintenance every Tuesday night.
  The CRM lists people surname first.
  The index uses American spellings.
  The scheduler ignores public holidays.
  The test suite is flaky when run in parallel.
  The linter has to pass before a merge.
  The container has no internet access.
  The staging key doesn't work in production.
  Our ids have leading zeros, so treat them as text.
  Our weeks run Sunday to Saturday.
  Our part numbers changed in 2022, the old ones start with X.
  In our system a lead only counts once it has a phone number.
  In this repo the generated files must not be edited by hand.
  Negative quantities are returns.
  Code 99 means unknown.
  A blank end date means the contract is still running.
  Rooms starting with B are in the other building.
  Claims without a photo get bounced.
  Orders placed after two ship the next day.
  Permits take six weeks, so apply early.
  Attachments over 20 MB bounce.
  Customs forms need the value in dollars or they get held.
  Sensor 7 is miscalibrated, so ignore its readings.
  Don't rely on the summary tab, it isn't updated.
  Don't query the primary during the day, use the replica.
  Never restart both nodes at once.
  Always pass the tenant id, or you get everyone's data.
  Make sure to save before switching tabs, it doesn't autosave.
  Check the spam folder first, that's where their replies land.
  Search by ISBN, titles are hit and miss.
  Next time look under the trading name.
  Note to self, the keys are case sensitive.
  Word of warning, the undo button doesn't work on bulk edits.
  For what it's worth, the night figures are always estimates.
  btw the api gives temps in kelvin
  heads up the prod db is read only
  the wiki is way out of date, trust the code
  gotta use the internal name or it 404s
  their site lies about stock, call to confirm
  The usage graph includes bots, so it always looks higher than it is.
  The headcount report counts contractors too.
  The listed opening hours are from before the move.
fact: |
  We relocated to Gdansk in the spring.
  I've just moved to a new town.
  I changed jobs and now work at a bakery.
  I'm no longer a student.
  I don't work at the bank any more.
  I'm not married.
  My name is Priya.
  I'm Tom, I manage the night shift.
  I'm a nurse.
  I work at a small accounting firm.
  I work as a backend developer.
  I live in Lisbon.
  I'm based in Toronto.
  I have two kids.
  I've got a golden retriever called Max.
  I teach year six.
  I run a bakery with my sister.
  I'm the head of marketing here.
  I lead the platform team.
  I'm studying chemistry at university.
  I'm a second-year law student.
  I'm retired.
  I'm 52.
  My wife is a doctor.
  My manager is Helen.
  My daughter plays the violin.
  Our company makes garden furniture.
  We're a team of twelve.
  We sell software to dentists.
  I'm originally from Kenya.
  I speak French and Arabic.
  I've been a carpenter for twenty years.
  I own a flat in Glasgow.
  I drive an old estate car.
  im a freelance designer
  i work in hr
  I'm responsible for purchasing.
  I moved to Denver.
  I'm the treasurer of our club.
  This is Omar from the finance team.
  My job is mostly grant writing.
  Our biggest client is a hospital group.
worked: |
  It works now.
  That did the trick.
  Problem solved.
  That solved it, thank you.
  It's working again.
  All good now.
  That cleared it up.
  She can log in now.
  He says it's fine now.
  The error is gone.
  It's back to normal.
  Yes, that was it.
  That took care of it.
  Sorted.
  Fixed!
  It went through this time.
  They're back online.
  The pages print properly now.
  The customer confirms that it's resolved.
  That seems to have done it.
  No more crashes since.
  It hasn't happened again.
  worked a treat
  yep that fixed things
  Brilliant, it's running.
  He was satisfied with that.
  They accepted the offer and are pleased.
  The guest is delighted, case closed.
  That helped, the noise has stopped.
  Success.
  It came back on.
  She got in on the first try.
  The payment has gone through.
  Everything syncs as it should now.
  That was the problem, it's cured.
  Resolved, thanks.
  The leak has stopped.
  it boots now
  We're up and running.
  Good call, that got it going.
  The build passes now.
  They say it has been stable ever since.
  That made it go away.
  Confirmed working.
  The parcel turned up, so he's content.
  Your fix worked.
  The second suggestion did it.
  It's behaving itself again.
  Bingo.
  She thanked us and says all is well.
  That has put it right.
  It loads fine after that.
  Done, and the warning disappeared.
  That got rid of the smell.
  Worked first time.
  Issue closed, they're happy.
  It's holding so far.
  That sorted him out.
failed: |
  It still doesn't work.
  That didn't help.
  No luck.
  Same problem as before.
  Still broken.
  Nothing changed.
  They tried that already.
  He did that and it made no difference.
  It's still showing the error.
  That made it worse.
  She tried it, but no joy.
  It worked for a minute and then failed again.
  Nope, same thing.
  The noise is still there.
  didnt work
  That hasn't fixed anything.
  We did all that, no change.
  It's happening again after the restart.
  They're still locked out.
  He isn't satisfied with that.
  She refused the offer.
  No, it's no better.
  Tried it twice, nothing.
  The error came straight back.
  It still won't start.
  That had no effect.
  Not fixed, I'm afraid.
  Done that, and it continues to leak.
  Unfortunately the fault remains.
  still nothing
  It didn't go through this time either.
  The customer says that it persists.
  That wasn't it.
  Even after that it keeps freezing.
  No improvement.
  They did, but it's just as slow.
  It's not resolved yet.
  Didn't do a thing.
  I followed the steps and it fails all the same.
  He's still unhappy.
decision: |
  Go with the cheaper one.
  We'll take option B.
  I'll take the morning one.
  Second one.
  I prefer the first one.
  I like the blue one best.
  We decided on tiles for the bathroom.
  Let's do the coastal route.
  Oak it is.
  The third, please.
  I choose the fixed rate.
  That settles it, we're driving.
  We agreed to move the launch to spring.
  I've made up my mind, the smaller flat.
  Book the early train.
  The middle one sounds right.
  Up to you.
  Whichever you think is best.
  Pick one for me.
  I'll leave the choice to you.
  Your call.
  Yes, let's do that.
  Sounds good, go ahead.
  Deal.
  Fine, we'll do it your way.
  I'm going with the red.
  We've settled on a buffet.
  The decision is to keep the old supplier.
  So the plan is two nights in Bruges and one in Ghent.
  Then it's a garden party on the Saturday.
  Confirmed, the workshop will be online.
  Right, a walking tour with lunch afterwards it is.
  We'll open with the demo and leave the figures to the end.
  I'd go for the shorter course, starting in autumn.
  In that case, a two-tier lemon cake with plain icing.
  We're going ahead with the extension.
  I opted for the night shift.
  We picked the venue by the river.
  Let's stick with the original design.
  Final answer, the green logo.
  The former.
  The latter suits us.
  Option two.
  I vote for pizza.
  We chose Postgres in the end.
  ok lets take the ferry
  Lock that in.
  Make it the Friday slot.
  That one appeals most.
  Good choice, a cottage near the lake for the week.
  It's settled, you host and I cook.
  Let's decide on the venue.
  You decide.
  I'll have the annual plan.
  We ended up choosing the hybrid.
  Put me down for the beginners' group.
  I'm happy with your first idea.
  We're agreed on a spring wedding.
  Surprise me.
  The committee resolved to sell the van.
other: |
  Write a short poem about rain.
  Draft a brief note to the landlord.
  Make a simple worksheet on fractions.
  Give me a quick summary of the treaty.
  Create a ten-question test on volcanoes.
  Prepare a one-page handout for Tuesday.
  Write two friendly lines for the card.
  Come up with a catchy slogan.
  Design a lesson on magnets.
  Put together a short reading list.
  Generate five practice problems.
  The kettle won't switch on.
  A guest reports that the shower is cold.
  His invoice shows the wrong address.
  The app closes when she opens a photo.
  My laptop keeps overheating.
  Their delivery never arrived.
  A caller can't sign in.
  The lights flicker in the evening.
  Someone got the wrong size.
  The pump makes a grinding noise.
  We could take the bus, the train or a taxi.
  There are three ways to do it.
  Try turning it off and on.
  I will remember that.
  That sounds like a lovely trip.
  Boil it for ten minutes and drain.
  Rest for a day and drink plenty of water.
  Show me the sales for March.
  Give me three ideas for dinner.
  Write an email to my landlord about the heating.
  Draft a reply to this.
  Make it shorter.
  Make this one a bit more formal.
  Put that in a table.
  Turn it into bullet points.
  Use the second option.
  Use the blue one.
  Use my work card for that.
  Keep going.
  Keep it, I'll look later.
  Add milk to the shopping list.
  Add a line about parking.
  Send it to Maria.
  Send the invoice to the Berlin office.
  Book the 9:15 train.
  Book a table for four on Friday.
  Round that to the nearest hundred.
  Sort these by price.
  List flights to Madrid next Tuesday.
  Show orders from last week.
  Find hotels near the station.
  Get me quotes for a new boiler.
  Check whether the build passed.
  Check flights for the 14th.
  Translate this into German.
  Convert that to dollars.
  Explain how vaccines work.
  Explain it like I'm five.
  Summarise the attached report.
  Tell me a joke.
  Remind me to call the dentist.
  Remind me what we decided.
  Remember to buy stamps tomorrow.
  Don't forget the meeting at three.
  Call the supplier and ask about the delay.
  Skip that one.
  Drop the last slide.
  Leave it for now.
  Start with the introduction.
  Go ahead.
  Run it again.
  Try again with the other address.
  Try searching for the title.
  Cancel my order.
  Move the call to Thursday.
  Compare the two plans.
  Fix the typo in line four.
  Rename the function.
  Refactor this to use a loop.
  Now do the same for April.
  Now break it down by region.
  Plan a weekend in Prague.
  Pull up the Henderson file.
  Look up order 55120.
  Log 40 minutes of cycling.
  Mark it as paid.
  Can you check the weather in Oslo?
  Can you make it rhyme?
  Could you rewrite the ending?
  Can you give me a few more options?
  Could you show me an example?
  can u find me a plumber
  can you stop the timer
  Stop the server.
  Stop, that's the wrong file.
  Don't send it yet.
  Don't worry about it.
  Don't bother, I found it.
  Don't mention the price in that email.
  No, the other one.
  No thanks.
  No problem.
  No rush.
  No more questions from me.
  Never mind.
  I've never been to Japan.
  I never got the confirmation email.
  The parcel never arrived.
  I've always wanted to learn the piano.
  It always rains when I go camping.
  He always says that.
  She never replies on time.
  Helpful as always.
  You never know.
  Better late than never.
  I always forget how big that city is.
  I'd like a refund.
  I'd like to book a room.
  I'd like something with chicken for dinner.
  I'd rather go on Saturday.
  I'd rather not think about it.
  I prefer the second draft.
  I like that.
  I like that idea.
  I love it.
  Love that, thanks.
  I like where this is going.
  I don't like the look of that number.
  I don't like that one.
  I hate Mondays.
  I hate to ask, but is it done?
  I want to redo the kitchen.
  I want a cake for twelve people.
  I need a birthday present for my dad.
  I need the figures by noon.
  I need help with my tax return.
  I need to finish this before lunch.
  We need to hire two more people.
  We should celebrate.
  That should do it.
  That should be enough.
  It must be a mistake.
  It has to be ready by Friday.
  The report should go out on Monday.
  I have to leave in ten minutes.
  I don't know.
  I don't understand the second step.
  I don't want to upset her.
  I don't think that's right.
  I can't log in.
  I can't find my receipt.
  I can't make it on Tuesday.
  I can't believe it's already June.
  I'm not sure about that.
  I'm tired.
  I'm running late.
  I'm at the airport.
  I'm working on a presentation.
  I'm planning a trip to Peru.
  I'm thinking of selling the car.
  I'm trying to fix a flaky test.
  I'm getting a null pointer error.
  I'm meeting the auditors later.
  I'm cooking for six on Sunday.
  I've got an exam coming up.
  I have a headache.
  I have some leftover rice.
  We're launching in the autumn.
  We're behind schedule.
  We're out of printer paper.
  I'll do it myself.
  I'll be away next week.
  Let's move on.
  Let's start with the budget.
  Let me think about it.
  Maybe next time.
  See you next time.
  Thanks, that's all.
  Thanks a lot.
  Good morning.
  Hello again.
  Sounds good.
  That's perfect.
  That makes sense.
  That's too expensive.
  That's not what I meant.
  That looks wrong.
  Fair enough.
  lol ok
  nice one
  hmm weird
  yeah do that
  cool cool
  Interesting, I had no idea.
  You're right.
  You misunderstood me.
  Sorry, my mistake.
  We sold 1,240 units last month.
  Revenue was $86,000 in May.
  The invoice came to 312.50.
  My order number is 99817.
  The booking reference is XK42PL.
  The tracking number is 1Z884420.
  I weighed 81.4 kg this morning.
  I ran 12 km yesterday.
  My blood pressure was 128 over 84.
  The balance is 4,905 at the moment.
  There are 37 people on the waiting list.
  We have 15 left in stock.
  Attendance dropped to 71%.
  The quote is $2,300.
  Our target for the year is 500 new members.
  The budget for the party is 600 euros.
  The deadline is the 12th.
  The meeting is at four in room 2B.
  The flight leaves at 6:40.
  The code for the door is 4471.
  Remember the total was 918 dollars.
  Note that I paid 45 for the taxi.
  For the record, we closed 212 tickets.
  The server went down last night.
  The deploy failed again.
  The test fails on line 80.
  The app keeps crashing when I open it.
  The page won't load.
  The printer is broken.
  It says access denied.
  It returned nothing.
  The query is still running.
  The API was slow this morning.
  The customer wants to return a damaged lamp.
  My sister is visiting next month.
  My boss liked the proposal.
  My laptop died.
  My train was cancelled.
  The kids loved it.
  The client moved the deadline.
  The shop was closed, so we went home.
  I was ill, so I missed the class.
  We had a great time in Rome.
  I went hiking at the weekend and it was beautiful.
  I just finished a really good book.
  I tried that and it didn't help.
  It's been a long week.
  It's raining here.
  It's for a wedding.
  It's about a boy who finds a dragon.
  The audience is mostly engineers.
  The post is about our new opening hours.
  Here is the draft.
  Here's the error message.
  This is the file I mentioned.
  The second paragraph feels weak.
  The ending is too abrupt.
  The numbers look better than I expected.
  Prices have gone up a lot.
  Summer is usually quiet for us.
  People tend to leave early.
  They prefer the old design.
  He doesn't like surprises.
  She said she'd rather wait.
  Family means everything to me.
  Painting helps me relax.
  That's so inspiring, keep it up!
  Never give up on your dreams.
  Keep me posted.
  Take care of yourself.
  Always good to hear from you.
  Life is too short to worry.
  I'm so proud of you.
  It's important to make time for friends.
  I really appreciate your help.
  I can't wait to see it.
  Music always cheers me up.
  I love spending time outdoors with my family.
  Congratulations on the new job.
  In the future I'd love to open a cafe.
  The future of the project is unclear.
  Two weeks from now we go live.
  Every time I visit, it has changed.
  Whenever you're ready.
  When you're done, tell me.
  If it's sold out, take the later one.
  If that fails, we'll call them.
  Actually, make it Wednesday.
  Actually, add one more guest.
  Change the title instead.
  Take the bus instead of a taxi.
  Switch to the other account.
  Blue, not green.
  The big one, please.
  Two adults and a child.
  Around six o'clock.
  Something light.
  Same as before.
  One more thing.
  Quick question.
  Next topic.
  whats the cheapest way to get there
  how long does it take
  any ideas
  show me more
  give me the link
  need a caption for this photo
  write tests for the parser
  ok next one is the smith account
  The managing director approves the plan before it is published.
  Our auditor goes through every line.
  The committee meets in the town hall.
  That was the month we opened the second shop.
  The partner scheme began in the spring and brings in a lot of leads.
  The owners have set a goal of 90 new clients.
  Most of our income comes from two contracts.
  The storm shut the depot for a week.
  The new hire starts after Easter.
  Marketing wants a bigger share of the budget.
  The council rejected the application.
  Our competitor just cut its prices.
  The warehouse is nearly full.
  The trial covers three hospitals.
  The course has eight modules.
  The survey went to all our members.
  The grant pays for two posts.
  The contract runs out in the summer.
  The venue holds two hundred people.
  The old site gets hardly any visitors.
  So the costs are rising faster than sales.
  That explains the gap in the chart.
  The second table has the details.
  The figures come from the annual report.
  The results are in the attached file.
  The service handles payments and invoices.
  The function takes a list and returns a dictionary.
  The script reads the logs and sends a summary.
  The database has about a million rows.
  We use Postgres and Redis.
  The bug only shows up on my machine.
  The pipeline finished without errors.
  The patient came in with a cough.
  The tenant says the window leaks.
  The shipment is stuck at customs.
  The hotel is next to the beach.
  The recipe calls for two eggs.
  The exam covers the first six chapters.
  The soil here is mostly clay.
  She's in charge of the rota and knows everyone.
  He runs the numbers for us.
  I'll ask someone in accounts.
  I can't do that without the file.
  I can't decide between them.
  I don't want to miss the deadline.
  I don't want to look unprepared.
  I don't want it to sound like a complaint.
  I don't have the number with me.
  I don't remember the name.
  I want to see how the two compare.
  That's the point I want to get across.
  I like that wording better.
  I like the sound of the coastal route.
  I need to show that the plan is working.
  We need a decision by the end of the day.
  Can you break the costs down by team to show that?
  Can you chart visitors by day?
  Can you group these by topic?
  Split the total between the four of us.
  Show revenue by product for last year.
  Give me totals per store for June.
  List customers who haven't paid.
  Find recipes with aubergine.
  Suggest exercises for tomorrow.
  Write release notes for version two.
  Draft questions for the interview.
  Explain closures to me.
  Check prices for the Lisbon trip.
  Send reminders to the late payers.
  Order labels and tape.
  Put together a packing list.
  Start on the methods section.
  Make a chart of it.
  Add comments to this function.
  Keep working on the outline.
  Use the data from the spreadsheet I sent.
  Include the photo of the team.
  Mention that we're closed on the bank holiday.
  Tell them we'll be late.
  Ask her about the keys.
  Be honest, is it any good?
  Add those to my calendar.
  Add these to the list.
  Add them all.
  Save those for later.
  Send the rota to Ben instead of Kate, she's away.
  Send tomorrow's agenda to the team.
  Put the logo on the left for this poster.
  Swap the second and third paragraphs.
  Move the summary to the end.
  Make that paragraph warmer, it's for a card.
  Make the title punchier.
  Shorten the intro.
  Cut the bit about the weather.
  Remove the last sentence.
  Reword the opening so it sounds less stiff.
  Give it a happier ending.
  Write it as a limerick, for fun.
  Do it in French, she doesn't read English.
  Use a formal tone for the letter to the judge.
  Keep it brief, I'm about to board.
  Keep that one under a minute.
  No onions in that one, my guest can't eat them.
  Leave out the price on the flyer.
  Give me the detailed version, I have to present it.
  Show it as a pie chart.
  Show me the same thing by week.
  Plot both on one chart.
  Export that as a spreadsheet.
  Sort it by date.
  Filter out the cancelled ones.
  Highlight the biggest change.
  Print labels for that order.
  Upload the file.
  Schedule it for nine.
  Reply and say yes.
  Try it with the customer number.
  Try the other spelling.
  Use the code from the email.
  Look under her married name.
  Quiz me on chapter four.
  Give me ten questions for the guest.
  Give me five more.
  Suggest some names for the puppy.
  Recommend a film for tonight.
  Walk me through the setup.
  Help me word a complaint.
  Would you mind checking my maths?
  Would you mind resending it?
  Any chance of a later slot?
  Could you try a different angle?
  Can we go over the costs again?
  Can we do fractions instead?
  Let's try another one.
  Let's look at the returns next.
  Let's skip the warm-up, I'm short of time.
  Let me know when it's done.
  Let me check with my partner.
  It opened last year and has done well.
  It ends on the last day of the month.
  It brings in more than the shop does.
  It depends on the weather.
  It takes about an hour to get there.
  It looks like rain.
  It keeps beeping.
  They pay late every so often.
  They want an answer by Monday.
  They did, and nothing changed.
  They're coming at six.
  He's been limping since the weekend.
  She has a new job.
  The loyalty scheme matters too.
  The trade fair is a big part of it.
  The weather didn't help either.
  The middle section drags.
  The colours look washed out.
  The figures don't add up.
  The total seems high.
  The engineer can't come until next week.
  The landlord hasn't replied.
  The sponsor wants to see it first.
  The order hasn't shipped yet.
  The car needs new tyres.
  The kitchen needs painting.
  The proposal needs a stronger ending.
  The essay has to be handed in on Thursday.
  The interview is with the head of sales.
  The new version came out this week.
  The night shift forgot to lock up.
  Nobody turned up.
  Sales are always slow in January.
  Traffic is terrible at this hour.
  Kids grow up so fast.
  My teacher always sets too much homework.
  My neighbour never stops talking.
  My mum hates flying.
  My colleague prefers the old logo.
  My back hurts a bit.
  My passport expires soon.
  I don't want to upset the neighbours.
  I don't want to keep them waiting.
  I don't want to make a fuss.
  I don't want to get it wrong.
  I don't need it until Friday.
  I don't mind either way.
  I don't get it.
  I don't see the attachment.
  I never knew that.
  I never thought of it that way.
  I've never tried sushi.
  I always wondered about that.
  I can't come to the party.
  I can't believe how cheap that is.
  I want to practise for my interview.
  I want to lose a few kilos before the summer.
  I want to surprise her.
  I need two more references.
  I'd like to see the menu.
  I'd love to go there one day.
  I'd prefer the earlier of those two.
  I like how that sounds.
  I love the part about the dog.
  I hate being late like this.
  I think the first half is stronger.
  I think we're done.
  I hope it arrives in time.
  I wish I'd known sooner.
  I should have asked earlier.
  I must have typed it wrong.
  I have to pick up the kids at three.
  I usually would, but I'm ill.
  We need to talk about the budget.
  We always have fun when they visit.
  We've got a full house.
  We had four enquiries and no bookings.
  We're recording on Thursday.
  We owe the supplier 2,150.
  That's more than I expected.
  That's a lot of money.
  That's enough for now.
  That sounds like a robot wrote it.
  That reminds me, I need stamps.
  That was quick.
  This is for my thesis.
  This is getting complicated.
  You're a lifesaver.
  You missed one.
  You said Tuesday earlier.
  If so, book it.
  If she asks, say I'm out.
  When it arrives, I'll let you know.
  So that's settled.
  Not bad at all.
  Not yet.
  No idea.
  No, the week after.
  Yes, both.
  Too pricey.
  Over to you.
  gonna grab lunch brb
  ugh mondays
  ok do it
  add eggs too
  thx thats all
  my code wont compile
  cant find my keys lol
  The cache was the problem all along.
  I'd better get going.
  My uncle, who lives abroad, is paying for it.
  Fuel has gone up again, can you rework the quote?
  Can you redo the sums?
