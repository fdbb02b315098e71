/**
 * Words that surround routine requests, beyond those of the knowledge base. A word belongs here only if a sentence
 * about harm, money, the law or an intruder could hardly rest on it.
 */
export const EVERYDAY_WORDS: string = `
a ability able about above abroad absent absolutely accept access accessory accident accidentally accord accountant
accurate acer achieve across act activate active activity actual actually adapter add additional addon address adequate
adjust admin administrator admit adobe advance advanced advice advise affect after afternoon afterwards again age agenda
ago agree ah aim air airpods airport alarm album alert alexa all allocate allow almost along already alright also alter
alternative although altogether always am amazon amber amd amend an ancient and android angle announce annoying another
answer anticipate antivirus any anybody anyhow anymore anyone anything anyway anywhere apart apartment apologies
apologise apologize apparent apparently appear apple apply appointment appreciate approach appropriate approximately
april are area arent argh around arrange arrive art article as asap ask aspect assignment assist assistance assume asus
at attach attachment attempt attend attic audio august aunt autocad automatic automatically autumn available average
avoid await aware awful awfully awkward background bad baffled bakery band banner bar barely basement basic basically
batch be beachball became because become bedroom been beep before beforehand began begin beginner beginning begun behave
behavior behaviour behind being believe below beside besides best bet better between big bios birthday bit bizarre black
blank blink block blue blurry board bonjour book booklet boot borrow bose boss both bother bottom bought bounce box
branch brand break breakfast brief bright brilliant bring broad brochure broke broken brother brought browse browser btw
buffer bug buggy build building built bunch business busy but button buy by cable cache cafe calendar call came camera
campaign campus can cannot canon cant capable capacity careful carry case casual catch category caught cause certain
certainly chance change channel chapter character charity chart chase chat cheap check cheerful cheers choice choose
choppy chose chosen christmas chrome chromebook church ciao cisco citrix city class classic classroom clean clear clever
click client clinic clip close club clue clueless coach code coffee colleague collect collection college color colour
column combination combine come comfortable comment common community commute company compare compatible complete
completely concert conclude condition conference config configure confirm confused connect connection conservatory
consider consist consistent console constant constantly consult contact contain content context continually continue
continuous continuously convenient conversation convert convince cool copy corner correct correctly could couldnt count
country couple course cousin coworker cpu crackly crawl crazy create crew crossword crucial curiosity curious currently
cursor customer cute cycle dad daft daily danke dark data database date daughter day deadline deal dealt dear december
decent decide decline default definite definitely degree delay delighted deliver dell demo department depend describe
description design designer desk desktop despite detail detect determine develop developer diagram dialog diary did
didnt differ difference different difficult dig digital dim dinner direct direction directory disable disappear discover
discuss disk display dissertation distance disturb dll dns do doc dock document dodgy does doesnt doing domain done dont
double doubt down downstairs dozen draft drag draw drawing drawn dreadfully drew drift drive driven driver drop dropbox
drove dull dumb dunno duration during duty each eager earbud earlier early easier easter easy echo edge edit edition
effect effective efficient effort eight either elderly element eleven else embarrassing employee employer empty enable
enclose encounter end endless endlessly engineer english enjoy enlarge enough enquiry ensure enter entire entirely envy
episode epson equal equipment erratic error especially essay essential establish etc ethernet even evening event
eventually ever every everybody everyday everyone everything everytime everywhere exact exactly exam example excel
excellent except exception excited exciting excuse exe exercise exist existing expect experience expert explain explore
explorer export extend extension external extra extremely eyesight facebook facetime fact fade fail fair fairly
faithfully familiar family fancy fantastic far farm fast faster father fault favorite favour favourite feature february
feed feedback fetch few fiddle field fifteen fifth fifty figure fill film final find finder fine finish firefox firewall
firm firmware first fit fitbit five fix flaky flat flatmate flawless flicker flight flip floor flyer focus fold folder
folks follow fond font for forget forgot forgotten form format formula fortnight forty forum found four fourth fps frame
free freelancer freeze frequent fresh friday friend friendly from front froze frozen frustrating full fully fun function
funny further fuss future fuzzy fwd fyi gadget galaxy gallery game gap garage garden garmin gather gave gb gear general
generally gentle genuine gesture get ghz gift give given glad glance glasses glitch glitchy gmail go goal goes going
gone gonna good google got gotten gpu grab gracias grade gradual grainy granddaughter grandson graph graphics grateful
gray great green greet greetings grey group guess guest guidance guide guy guys gym habit had hadnt haha half halfway
hall hallway handbook handle handout handy hang happen happy hard harder hardly hardware has hasnt hassle have havent
having hdmi he heading headset hear heard held hello help helpdesk helpful her here heres hers hesitate hey heya hi
hidden high higher highlight him his history hiya hmm hobby hola hold holiday home homepage homework honest honestly
hook hop hope hopefully horizontal host hotel hotmail hour house hover how howdy however hp huawei hub huge hundred hung
hurry husband i icloud icon id idea ideal identical identify idk idle if ignore ill im imac image imagine immediate
immediately import important impossible improve in inaccurate inbox inch include incompatible inconsistent inconvenient
incorrect incredibly indicate industry info inform information inherit initial initially input insert insist instagram
instance instant instead instruction intel intend interesting intermittent internal interrupt interview into introduce
invalid investigate involve ios ip ipad iphone irritating is isnt issue it item its itself ive jabra jack january jbl
job join journey joy juggle july jump jumpy june just keen keep kept key keyboard keypad kids kind kinda kindle kindly
kit kitchen knew know known lab label lack lag laggy laid language large last late lately later latest launch layout
lazy leaflet learn least leave lecture led left legible lend length lengthy lenovo lent less lesson let letter level lg
library lie like likely limit limited line link linux list listen literally little living load local locate location log
logitech lol long longer look loop lose lost lot lots loud louder lounge love lovely low lower loyal luck lucky lunch
lunchtime mac macbook machine macos madam made magazine mailbox main mainly make manage manager manual manually many map
march margin massive match mate matter max maximise maximum may maybe mb mbps me meal mean meant meanwhile media meet
meeting member memo memory mention menu merci mere mess message messy met meter method metre microsoft mid midday middle
midnight midway might mild mile min mind mine minecraft mini minimise minimum minor minute mirror miss mistake mix
mobile mode model modem modern mom moment monday monitor month more morning most mostly mother motorola mouse move
movement movie much muddle multiple mum music must mute my myself mysterious name narrow native navigate near nearby
nearly neat necessary need needful neither nephew netflix netgear network never new newbie newer newest news newsletter
next nice niece night nine nintendo no nobody noisy none nonstop noon nope nor normal normally not note notebook notes
nothing notice noticeable november novice now nowhere nudge nuisance number nurse nvidia obliged observe obtain obvious
obviously occasion occasional occasionally occur october odd of off offer office official offline often oh ok okay old
older oldest on once one onedrive onenote online only onto oops open operate operation opinion opposite option optional
or orange order ordinary organise organize original other otherwise our ours out outcome outlook output over overall
overnight overwrite overwrote own owner pack packet pad page pane panel paperwork paragraph parents park part partial
particular partly partner partway pass password past paste patchy path pattern pause pdf peculiar pensioner people per
percent perfect perform performance perhaps period permanent permanently permission persist persistent person personal
phase photo photographer photoshop phrase piano pick picture piece pink pixel place plain plan platform play playlist
playstation pleasant please pleased plenty pls plugin plus plz pm podcast point pointer pointers polite poor popular
popup port portable portal portion position positive possible possibly post poster powerpoint practical practice
practise precise prefer preference prepare present presentation press pretty prevent previous previously primary print
printout prior priority pro probably procedure proceed process produce product professional profile program progress
project projector prompt proper properly prove provide proxy pull pupil purchase purpose push put puzzled puzzling
quality quarter query question queue quick quickbooks quiet quieter quit quite quiz radio raise ram ran random randomly
range rapid rare rarely rate rather re reach read reader ready real realise realize really reappear reason reasonable
reboot receive recent recently reception receptionist recipe recipient reckon recognise recognize recommend reconnect
record recording recover red redo reduce refer reflect refresh refuse regain regardless regards region register regular
regularly reinstall reject relate release relevant reliable reload relocate rely remain remember remind reminder remote
rename rent reopen repair repeat repeatedly repetitive replace reply report reproduce request require research reserve
reset resize resolution resolve resource respected respond response rest restart restaurant restore result resume
retired retrieve retry return revert review revise right risen roku role roll room roommate rotate rough roughly round
router routine row run rural rush safari said salesforce salon same sample samsung sat satisfy saturday save savvy saw
say scan scanner scene schedule school score screen scroll search season sec second secondary secretary section see seem
seemingly seen seldom select selection semester seminar send sender sense sensible sent sentence separate september
series serious server service session set setting setup seven several shall share sharepoint she sheet shift shop short
shortcut shorten shorter should shouldnt show shown shut side sidebar sideways sign signal significant silly similar
simple simply since sincerely single sir sirs sister sit site situation six size skill skip skype slack sleep slide
slides slight slightly slip slot slow slower sluggish small smart smooth snag so sold solution solve some somehow
something sometimes somewhat somewhere son song sonos sony soon sorry sort sound soundbar source space spare speak
speaker special specific specify speed spend spent spin spoke spot spotify spotty spreadsheet spring square ssd stable
staff stage stall stand standard standup stare start state static status stay steady steam steep step stereo stick still
stood stop storage store straight strange stream street struggle stubborn stuck student studio study stuff stumped
stupid stutter style subject submit subsequent subwoofer succeed success successful such sudden suddenly sufficient
suggest suggestion suitable suite summary summer sunday super supplier supply support suppose sure surf surface
surprised swap swipe switch symbol symptom system ta tab table tackle take taken talk tall tap target task taskbar
taught tbh tea teach teacher team teams techie technical technician technology teh telephone tell telly temperamental
temporarily temporary ten tend term terrible terribly test text than thank thankful thanks that thats the their them
theme themselves then there theres these thesis they theyre thing things think thinkpad third thirty this tho thorough
those though thought thoughts thread three through throughout thunderbird thursday thx tia tick ticket tidy tiktok till
timeout timetable timing tinker tiny tip tire tired title to today toggle told tomorrow toner tonight too took tool
toolbar top topic toshiba totally touch toward town train training transfer transmit travel tray trick tricky tried trip
trouble true trust try tuesday turn tutorial tweak twelve twenty twice two ty type typical u ubuntu ugh ultra um unable
unavailable uncle unclear under understand understood undo unexpected unfortunate unfortunately unhappy uni unidentified
unit university unknown unless unlock unlucky unpair unplug unreadable unreliable unresponsive unstable unsuccessful
unsure untick until unusable unusual up upgrade upload upon upside upstairs ur urgent us usage use used useful useless
user using usual usually vacation vague valid value vanish variety various vary verify version vertical very via video
view village virtual visible visit vital voice volume volunteer wait wake walk wanna want warehouse warm was wasnt waste
watch way we weak weather webcam webex webinar website wedding wednesday week weekend weekly weird welcome well went
were werent weve what whatever whats whatsapp whatsoever when whenever where whereas wherever whether which whichever
while whilst white who whole why wide widget width wife will willing window windows winter wipe wired wireless wish
wishes with within without wizard wonder wonderful wonky wont word work workaround worker workplace workshop workstation
world worse worth would wouldnt write writer written wrong wrote xbox xiaomi yahoo yeah year yellow yep yes yesterday
yet yo you young your youre yours youtube zero zoom
`;
