import { wordSet } from "../words.js";

/** Makers, products and services whose names the dictionary would take for people's. */
export const PRODUCTS: ReadonlySet<string> = wordSet(`
  acer adidas adobe adyen airbnb airpods aldi alexa alibaba alienware alipay amazon amex android angular anker anthropic
  apache apple arduino arlo asana asics asus atlassian audi avast azure barbie barclays belkin benq bing bitcoin
  bitdefender bitlocker bitwarden bixby bluetooth boeing bosch bose braun bravia breville canva chatgpt chevrolet chevy
  chrome chromebook chromecast cisco citi citibank citrix claude cloudflare coinbase comcast corsair cortana costco
  crayola cuisinart datadog debian deezer deliveroo dell delonghi deno discord disney django docker dolby dropbox duracell
  dyson ebay ecobee eero electrolux epson equifax ethereum ethernet etsy eufy evernote evri excel expedia experian
  facebook fedex fedora figma firefox fitbit fortnite frigidaire fujifilm fujitsu galaxy garmin gemini github
  gitlab gmail google gopro grafana graco groq haier hasbro hertz hisense hitachi honda honeywell hotmail huawei hubspot
  hulu hyundai icloud ikea imac inspiron instagram intel intuit ipad iphone itunes jabra java jira kafka
  kaspersky kenmore keurig kia kindle kingston klarna kmart kobo kodak kubernetes kyocera lego lenovo lexmark lexus lidl
  linkedin linksys linux lloyds logitech lumix lyft macbook macos maestro makita marriott mastercard mattel maytag mazda
  mcafee medicaid medicare medtronic meraki microsoft miele minecraft mistral mojave mongo monterey monzo motorola mozilla
  natwest nerf nespresso netflix netgear nginx nike nikon nintendo nissan nokia norton nvidia oculus okta ollama olympus
  omron onedrive openai optiplex oracle outlook panasonic paypal pentium peloton philips photoshop pinterest pixel pixma
  playstation plex pokemon postgres prisma python qualcomm quickbooks qwen radeon razer realtek reddit redis redmi
  revolut ricoh roblox roku roomba ryanair ryzen safari salesforce samsung sandisk santander seagate sennheiser sequoia
  sharepoint shopify siemens siri skype slack snapchat snapdragon sonoma sonos sony spotify sqlite starbucks starlink
  subaru surefoot symantec synology tesco tesla thinkpad thunderbird tiktok toshiba toyota trello twilio twitter uber
  ubiquiti ubuntu unifi unix venmo ventura verizon visio vizio vodafone volkswagen volvo vostro wacom walgreens walmart
  webex whatsapp wii wikipedia wordpress wyze xbox xeon xero xerox xfinity xiaomi xperia yahoo yamaha youtube zelle
  zenbook zendesk zephyrus zigbee zod aetna cigna humana anthem bupa keychain hotspot webmail dexcom stryker gatorade pepsi velcro
  mac esc ctrl alt num cmd del fn wifi ipod vpn
`);

/** Capitalised by custom, yet nobody's name. */
export const GENERAL_NAMES: ReadonlySet<string> = wordSet(`
  march april may june august jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri sat sun christmas easter halloween thanksgiving arab sunni shiite xmas
  ramadan diwali hanukkah internet god america britain england scotland wales korea russia holland czech dutch irish swiss
  thai greek welsh danish polish swedish finnish turkish scottish arabic hindi latin hispanic latino caucasian african
  asian russian italian australian mexican korean brazilian japanese portuguese vietnamese israeli iraqi pakistani
  palestinian iranian egyptian norwegian ukrainian muslim islam islamic jewish catholic hindu buddhist atlantic pacific
  celsius fahrenheit covid inc ltd llc corp plc gmbh sdn bhd
  im ive dont doesnt didnt cant wont isnt wasnt shouldnt wouldnt couldnt havent hasnt arent thankyou whats hows thats pls plz thx hmm ugh oops hiya lol
  auth config env async json stdin stdout stderr regex params init util utils todo repo traceback errno uncaught
`);
