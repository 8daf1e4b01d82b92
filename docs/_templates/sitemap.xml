<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>{{ site_url }}</loc></url>
{%- for path in paths %}
<url><loc>{{ site_url }}en/{{ path }}</loc></url>
<url><loc>{{ site_url }}zh/{{ path }}</loc></url>
{%- endfor %}
</urlset>
