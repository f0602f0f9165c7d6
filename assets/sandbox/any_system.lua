-- The parts of Lua's library that differ on Windows, made the same everywhere.
local date, log = os.date, math.log

if log(8, 2) ~= 3 then
	function math.log(number, base)
		local result = base and log(number, base) or log(number)
		local whole = math.floor(result + 0.5)
		return base and base ^ whole == number and whole or result
	end
end

-- Windows ends the whole program at a code that it does not know, so it gets only those of C99.
local STANDARD = "[aAbBCdDeFgGhHIjmMnpRStTuUVwWyY%%]"
local SPELLED = {c = "%a %b %e %T %Y", x = "%D", X = "%T", r = "%I:%M:%S %p", z = "+0000", Z = "GMT"}
local PADDED = {k = "H", l = "I"}
local PADDING = {["-"] = "", _ = " "}

function os.date(format, when)
	local utc, rest = format:match("^(!?)(.*)$")
	if rest:find("^%*t") then
		return date(format, when)
	end
	local function spelled(codes)
		return date(utc .. codes, when)
	end
	return (rest:gsub("%%([-_EO]?)(.?)", function(flag, code)
		if code == "s" then
			return ("%.0f"):format(when)
		elseif code == "P" then
			return spelled("%p"):lower()
		elseif PADDED[code] then
			flag, code = PADDING[flag] and flag or "_", PADDED[code]
		end
		local codes = SPELLED[code] or code:find(STANDARD) and "%" .. code
		local text = codes and spelled(codes)
		if text and PADDING[flag] then
			return (text:gsub("^[0 ]+(%d)", PADDING[flag] .. "%1"))
		end
		return text
	end))
end
